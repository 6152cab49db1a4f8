/** The history's state after a change of address that leaves the visitor on the same page, where they were. */
export const IN_PLACE = "in place";
