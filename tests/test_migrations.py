from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dance_museum.server.database import Base, engine
from tests.support.museums import both_databases


@both_databases
def test_the_migrations_build_what_the_models_describe(museum):
    with engine().connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
