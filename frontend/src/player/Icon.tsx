const PATHS = {
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  back: "M7 7v10M17 7l-6 5 6 5",
  forward: "M17 7v10M7 7l6 5-6 5",
  loop: "M4 12v-1a4 4 0 0 1 4-4h11l-3-3M20 12v1a4 4 0 0 1-4 4H5l3 3",
  mirror: "M12 4v2m0 3v2m0 2v2m0 3v2M8.5 7v10H3zM15.5 7v10H21z",
  trails: "M3 18c5 1 9-3 8-7S5 10 8 13s10 0 12-7",
  ghosts: "M15 6a6 6 0 1 0 .01 0M9 6.5a6 6 0 0 0 0 11M5 7.5a6.5 6.5 0 0 0 0 9",
  follow: "M12 7a5 5 0 1 0 .01 0M12 3v4m0 10v4M3 12h4m10 0h4",
  hands:
    "M8 14V6.5a1.25 1.25 0 0 1 2.5 0V11 5a1.25 1.25 0 0 1 2.5 0v6-5a1.25 1.25 0 0 1 2.5 0v5.5-3a1.25 1.25 0 0 1 2.5 0V15a5 5 0 0 1-9 3l-4-5a1.2 1.2 0 0 1 1.8-1.5z",
  screen: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6.5a8 8 0 0 1 0 11",
};

interface IconButtonProps {
  icon: keyof typeof PATHS;
  name: string;
  onClick: () => void;
  shortcut?: string;
  pressed?: boolean;
  /** Whether the name is written beside the icon where there is room. */
  named?: boolean;
}

export function IconButton({ icon, name, onClick, shortcut, pressed, named }: IconButtonProps) {
  return (
    <button
      type="button"
      className={`icon-button ${icon}`}
      aria-label={name}
      aria-pressed={pressed}
      aria-keyshortcuts={shortcut}
      title={shortcut ? `${name} (${shortcut})` : name}
      onClick={onClick}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={PATHS[icon]} />
      </svg>
      {named && <span>{name}</span>}
    </button>
  );
}
