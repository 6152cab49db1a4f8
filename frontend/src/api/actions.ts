import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { queryClient } from "./client";

/** Shows a change everywhere: what is in view is asked for again, and what other pages showed is forgotten. */
export function refresh() {
  const predicate = ({ queryKey }: { queryKey: readonly unknown[] }) => queryKey[0] !== "motion";
  queryClient.removeQueries({ predicate, type: "inactive" });
  return queryClient.invalidateQueries({ predicate });
}

/**
 * A change to the museum. It stays pending until the page shows its outcome, and so the record's new version.
 * Until then `run` does nothing.
 */
export function useAction<Argument = void>(act: (argument: Argument) => Promise<unknown>) {
  const { mutateAsync, isPending, isSuccess, error, reset } = useMutation({ mutationFn: act, onSettled: refresh });
  // `isPending` comes true only with a later render, and a second press can be sooner.
  const running = useRef(false);

  /** Resolves to whether this call made the change. A refusal is in `error`. */
  async function run(argument: Argument): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    const done = await mutateAsync(argument).then(
      () => true,
      () => false,
    );
    running.current = false;
    return done;
  }
  return { run, isPending, isSuccess, error, reset };
}
