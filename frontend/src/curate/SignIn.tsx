import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useAction } from "../api/actions";
import { client } from "../api/client";
import { Button, Field } from "../design/controls";
import { Page } from "../design/Page";
import { Fault } from "./parts";

const MIN_PASSWORD_LENGTH = 10;

/** A password that is being chosen. It can be shown, since a slip in it would lock its owner out. */
export function NewPassword(props: { label: string; value: string; onChange: (password: string) => void }) {
  const [shown, setShown] = useState(false);
  return (
    <div className="workshop-password">
      <Field label={props.label} hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}>
        <input
          type={shown ? "text" : "password"}
          autoComplete="new-password"
          required
          minLength={MIN_PASSWORD_LENGTH}
          value={props.value}
          onChange={(event) => props.onChange(event.target.value)}
        />
      </Field>
      <Button look="quiet" onClick={() => setShown(!shown)}>
        {shown ? "Hide" : "Show"}
      </Button>
    </div>
  );
}

/** Signs a curator in or, in a museum without accounts, creates the administrator with the one-time `secret`. */
export function SignIn({ needsSetup, secret }: { needsSetup: boolean; secret: string | null }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const enter = useAction(async () => {
    if (needsSetup && secret) await client.POST("/api/v1/setup", { body: { name, password, secret } });
    else await client.POST("/api/v1/session", { body: { name, password } });
    navigate(location.pathname + location.search, { replace: true });
  });

  if (needsSetup && !secret) {
    const lede = "Open the one-time link that the museum printed when it started. Each start prints a new one.";
    return <Page eyebrow="The workshop" title="This museum has no curator yet" lede={lede} />;
  }
  return (
    <div className="workshop-door">
      <Page
        eyebrow="The workshop"
        title={needsSetup ? "Welcome to your museum" : "Sign in"}
        lede={
          needsSetup
            ? "Choose a name and a password for its administrator. This link works only once."
            : "Here curators bring dances in, describe them and put them on show."
        }
      >
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            enter.run();
          }}
        >
          <Field label="Name">
            <input
              autoComplete="username"
              autoCapitalize="none"
              required
              maxLength={100}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          </Field>
          {needsSetup ? (
            <NewPassword label="Password" value={password} onChange={setPassword} />
          ) : (
            <Field label="Password">
              <input
                type="password"
                autoComplete="current-password"
                required
                value={password}
                onChange={(event) => setPassword(event.target.value)}
              />
            </Field>
          )}
          <Fault error={enter.error} />
          <Button type="submit" look="primary" disabled={enter.isPending}>
            {needsSetup ? "Create the administrator" : "Sign in"}
          </Button>
          {!needsSetup && (
            <p className="note">
              Forgotten your password? Whoever runs the server can set a new one with{" "}
              <code>dance-museum account NAME</code>.
            </p>
          )}
        </form>
      </Page>
    </div>
  );
}
