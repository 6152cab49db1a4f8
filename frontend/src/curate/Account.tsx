import { type ReactNode, useState } from "react";
import { api, client, MOST_AT_ONCE, type Schemas } from "../api/client";
import { Copyable } from "../design/Copyable";
import { Field } from "../design/controls";
import { capitalised } from "../design/format";
import { Page, Section } from "../design/Page";
import { Loaded } from "../design/states";
import { Confirm } from "./parts";
import { byId } from "./requests";
import { NewPassword } from "./SignIn";
import { moment } from "./words";

type Account = Schemas["AccountView"];

const WHOLE_LIST = { params: { query: { limit: MOST_AT_ONCE } } };

export function AccountPage({ account }: { account: Account }) {
  return (
    <Page eyebrow={account.role} title={account.name} actions={<Password />}>
      <div className="workshop-sheet">
        <Tokens />
        {account.role === "administrator" && <Accounts own={account} />}
      </div>
    </Page>
  );
}

function Password() {
  const [passwords, setPasswords] = useState({ current: "", new: "" });
  const [changed, setChanged] = useState(false);
  async function change() {
    await client.PUT("/api/v1/curation/password", { body: passwords });
    setPasswords({ current: "", new: "" });
    setChanged(true);
  }
  return (
    <>
      <span role="status" className="note">
        {changed && "Your password was changed."}
      </span>
      <Confirm label="Change password…" title="Change your password" verb="Change it" act={change}>
        <Field label="Current password">
          <input
            type="password"
            autoComplete="current-password"
            required
            value={passwords.current}
            onChange={(event) => setPasswords({ ...passwords, current: event.target.value })}
          />
        </Field>
        <NewPassword
          label="New password"
          value={passwords.new}
          onChange={(password) => setPasswords({ ...passwords, new: password })}
        />
        <p>This signs you out everywhere else, and revokes all of your API tokens.</p>
      </Confirm>
    </>
  );
}

function Name({ label, value, onChange }: { label: string; value: string; onChange: (name: string) => void }) {
  return (
    <Field label={label}>
      <input
        required
        maxLength={100}
        autoComplete="off"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

function Line({ name, note, children }: { name: string; note: string; children: ReactNode }) {
  return (
    <li>
      <div>
        <span className="workshop-title">{name}</span>
        <p className="note">{note}</p>
      </div>
      {children}
    </li>
  );
}

function Tokens() {
  const tokens = api.useQuery("get", "/api/v1/curation/tokens", WHOLE_LIST);
  const [name, setName] = useState("");
  const [issued, setIssued] = useState<Schemas["IssuedToken"]>();
  async function create() {
    setIssued((await client.POST("/api/v1/curation/tokens", { body: { name } })).data);
    setName("");
  }
  const add = (
    <Confirm label="New token…" title="A new API token" verb="Make the token" act={create}>
      <Name label="What it is for" value={name} onChange={setName} />
    </Confirm>
  );
  const lede = (
    <>
      With a token, a program can do all that you can, through the <a href="/api/docs">API</a>.
    </>
  );
  return (
    <Section title="API tokens" lede={lede} actions={add}>
      <Loaded query={tokens}>
        {({ items }) => (
          <div className="stack">
            {issued && items.some(({ id }) => id === issued.id) && (
              <div className="panel stack workshop-notice" role="status">
                <p>Copy the token for “{issued.name}” now. It will not be shown again.</p>
                <Copyable label="the token" text={issued.secret} />
              </div>
            )}
            <ul className="workshop-lines">
              {items.map(({ id, name, created_at }) => (
                <Line key={id} name={name} note={`Made ${moment(created_at)}`}>
                  <Confirm
                    label="Revoke…"
                    look="danger small"
                    title={`Revoke “${name}”?`}
                    verb="Revoke"
                    act={() => client.DELETE("/api/v1/curation/tokens/{id}", byId(id))}
                  >
                    <p>Any program that uses this token is refused from now on.</p>
                  </Confirm>
                </Line>
              ))}
            </ul>
          </div>
        )}
      </Loaded>
    </Section>
  );
}

const NEWCOMER = { name: "", password: "", role: "curator" as Account["role"] };

function Accounts({ own }: { own: Account }) {
  const accounts = api.useQuery("get", "/api/v1/curation/accounts", WHOLE_LIST);
  const [body, setBody] = useState(NEWCOMER);
  const create = () => client.POST("/api/v1/curation/accounts", { body }).then(() => setBody(NEWCOMER));
  const add = (
    <Confirm label="New account…" title="A new account" verb="Make the account" act={create}>
      <Name label="Name" value={body.name} onChange={(name) => setBody({ ...body, name })} />
      <NewPassword
        label="First password"
        value={body.password}
        onChange={(password) => setBody({ ...body, password })}
      />
      <Field label="Role">
        <select
          value={body.role}
          onChange={({ target }) => setBody({ ...body, role: target.value as Account["role"] })}
        >
          <option value="curator">Curator</option>
          <option value="administrator">Administrator</option>
        </select>
      </Field>
    </Confirm>
  );
  const lede = "Curators see and edit everything. Administrators also manage accounts, and erase.";
  return (
    <Section title="Accounts" lede={lede} actions={add}>
      <Loaded query={accounts}>
        {({ items }) => (
          <ul className="workshop-lines">
            {items.map(({ id, name, role }) => (
              <Line key={id} name={name} note={capitalised(role)}>
                {id !== own.id && (
                  <Confirm
                    label="Remove…"
                    look="danger small"
                    title={`Remove the account of ${name}?`}
                    verb="Remove"
                    act={() => client.DELETE("/api/v1/curation/accounts/{id}", byId(id))}
                  >
                    <p>Their sign-ins and tokens end at once. Their work stays, with their name in the history.</p>
                  </Confirm>
                )}
              </Line>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
