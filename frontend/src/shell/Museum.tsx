import "./shell.css";
import { Component, type ReactNode, Suspense, useEffect, useRef } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { Failure, Loading } from "../design/states";
import emblem from "./emblem.svg";
import { galleries } from "./galleries";
import { IN_PLACE } from "./inPlace";
import { NotFound } from "./NotFound";
import { routes } from "./routes";
import { museumName } from "./title";

export function Museum() {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  const wentBack = useRef(false);

  useEffect(() => {
    const note = () => {
      wentBack.current = location.pathname !== shown.current;
    };
    addEventListener("popstate", note, { capture: true });
    return () => removeEventListener("popstate", note, { capture: true });
  }, []);

  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    // What the server said of the first page is not true of this one.
    for (const tag of document.head.querySelectorAll("[data-page]")) tag.remove();
    if (history.state === IN_PLACE && !wentBack.current) return;
    main.current?.focus({ preventScroll: true });
    // After Back, the browser restores the visitor's place itself.
    if (!wentBack.current) scrollTo(0, 0);
    wentBack.current = false;
  }, [path]);

  const page = (
    <main id="main" ref={main} tabIndex={-1}>
      <Boundary path={path}>
        <Suspense fallback={<Loading />}>
          <Switch>
            {routes.map(([pattern, component]) => (
              <Route key={pattern} path={pattern} component={component} />
            ))}
            <Route component={NotFound} />
          </Switch>
        </Suspense>
      </Boundary>
    </main>
  );
  if (path.startsWith("/embed/")) return page;
  return (
    <>
      <Header path={path} />
      {page}
      <Footer />
    </>
  );
}

function Header({ path }: { path: string }) {
  return (
    <header className={path === "/" ? "masthead on-stage" : "masthead"}>
      <a className="skip button" href="#main">
        Skip to the exhibit
      </a>
      <Link href="/" className="wordmark">
        <img src={emblem} alt="" width={28} height={28} />
        {museumName}
      </Link>
      <nav className="menu" aria-label="Galleries">
        {galleries.map((gallery) => (
          <Link key={gallery.path} href={gallery.path} aria-current={path === gallery.path ? "page" : undefined}>
            {gallery.name}
          </Link>
        ))}
      </nav>
    </header>
  );
}

function Footer() {
  return (
    <footer className="colophon">
      <p>
        <span className="wordmark">{museumName}</span>
        Dances kept as movement. Each recording carries its own credit and licence.
      </p>
      <nav className="menu" aria-label="For professionals">
        <a href="/api/docs">API for archives</a>
        <Link href="/curate">Curators</Link>
      </nav>
    </footer>
  );
}

/** Keeps one page's failure from blanking the museum, and forgets it when the visitor moves on. */
class Boundary extends Component<{ path: string; children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  componentDidUpdate(previous: { path: string }) {
    if (previous.path !== this.props.path && this.state.error) this.setState({ error: undefined });
  }

  render() {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
