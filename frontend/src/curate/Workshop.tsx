import "./workshop.css";
import "./forms/forms.css";
import { Link, Route, Switch, useLocation } from "wouter";
import { useLocationProperty } from "wouter/use-browser-location";
import { client } from "../api/client";
import { Loaded } from "../design/states";
import { NotFound } from "../shell/NotFound";
import { AccountPage } from "./Account";
import { Adding } from "./adding/Adding";
import Unsaved from "./forms/Unsaved";
import { HistoryPage } from "./History";
import { Jobs } from "./Jobs";
import { Action } from "./parts";
import { Duplicates } from "./recordings/Duplicates";
import { RecordingPage } from "./recordings/RecordingPage";
import { Recordings } from "./recordings/Recordings";
import { RecordPage } from "./records/RecordPage";
import { NewRecord, Records } from "./records/Records";
import { NAMED_KINDS, useSession } from "./requests";
import { SignIn } from "./SignIn";

const BENCHES = {
  recordings: "Recordings",
  add: "Add",
  dances: "Dances",
  performers: "Performers",
  performances: "Performances",
  rigs: "Capture rigs",
  history: "History",
  jobs: "Jobs",
  account: "Account",
};

async function signOut() {
  await client.DELETE("/api/v1/session");
  // Loading the page anew leaves nothing private in the browser's memory.
  location.assign("/curate");
}

export default function Workshop() {
  const session = useSession();
  const secret = new URLSearchParams(useLocationProperty(() => location.hash).slice(1)).get("setup");
  const bench = useLocation()[0].split("/")[2] || "recordings";
  return (
    <Loaded query={session}>
      {({ account, needs_setup }) =>
        account ? (
          <div className="workshop">
            <div className="workshop-bar">
              <nav className="menu" aria-label="Workshop">
                {Object.entries(BENCHES).map(([path, name]) => (
                  <Link key={path} href={`/curate/${path}`} aria-current={path === bench ? "page" : undefined}>
                    {name}
                  </Link>
                ))}
              </nav>
              <div className="row">
                <span className="note">{account.name}</span>
                <Action look="quiet small" act={signOut}>
                  Sign out
                </Action>
              </div>
            </div>
            <Unsaved />
            <Switch>
              <Route path="/curate" component={Recordings} />
              <Route path="/curate/recordings" component={Recordings} />
              <Route path="/curate/recordings/:id">{({ id }) => <RecordingPage key={id} id={id} />}</Route>
              <Route path="/curate/duplicates" component={Duplicates} />
              <Route path="/curate/add" component={Adding} />
              <Route path="/curate/history" component={HistoryPage} />
              <Route path="/curate/jobs" component={Jobs} />
              <Route path="/curate/account">
                <AccountPage account={account} />
              </Route>
              {NAMED_KINDS.map((kind) => (
                <Route key={kind} path={`/curate/${kind}/:id?`}>
                  {({ id }: { id?: string }) =>
                    !id ? (
                      <Records kind={kind} />
                    ) : id === "new" ? (
                      <NewRecord kind={kind} />
                    ) : (
                      <RecordPage key={id} kind={kind} id={id} />
                    )
                  }
                </Route>
              ))}
              <Route component={NotFound} />
            </Switch>
          </div>
        ) : (
          <SignIn needsSetup={needs_setup} secret={secret} />
        )
      }
    </Loaded>
  );
}
