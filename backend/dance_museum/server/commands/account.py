import click


@click.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["administrator", "curator"]),
    help="Of a new account (by default curator), or in place of its present one.",
)
@click.option("--token", is_flag=True, help="Print a new API token for the account, and leave its password alone.")
def account(name: str, role: str | None, token: bool) -> None:
    """Create an account, or reset its password."""
    from dance_museum.server.accounts import credentials
    from dance_museum.server.commands.startup import open_database
    from dance_museum.server.database import open_session

    open_database()
    with open_session() as session:
        found = credentials.find_account(session, name)
        if token and found is None:
            raise click.ClickException(f"There is no account named {name}.")
        if token:
            said = credentials.issue(session, "token", found, "command line")[1]
        elif found and role:
            said = f"The role of {found.name} is now {role}."
        elif found:
            credentials.set_password(session, found, _ask(f"New password for {found.name}"))
            said = f"Changed the password of {found.name}, and ended that account's sign-ins and tokens."
        else:
            # The first account ends the one-time link, so it must be able to add others.
            first = not credentials.has_accounts(session)
            password = _ask(f"Password for a new account named {name}")
            found = credentials.create_account(session, name, password, "administrator" if first else "curator")
            said = f"Created the {role or found.role} {found.name}."
        if found and role:
            found.role = role
        session.commit()
    click.echo(said)


def _ask(prompt: str) -> str:
    return click.prompt(prompt, hide_input=True, confirmation_prompt=True)
