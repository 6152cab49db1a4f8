"""The museum as a service: all that knows a database, HTTP or Celery, in a folder for each subject."""
