"""The progress and the result of long work."""

from pydantic import Field

from webominer.errors import WebominerError
from webominer.web.routing import Answer, Input, NotFound, Routes
from webominer.web.shapes import Shape
from webominer.web.site import Site
from webominer.web.tasks import Result

TASK_PAGE = "/task?id={task}"

routes = Routes("Tasks")


class Begun(Shape):
    task: str = Field(description="Give it to /api/task as `id`.")


class WhichTask(Input):
    id: str


class TaskState(Shape):
    title: str
    status: str = Field(description="running, done, or failed. After a partial failure, the rest was done.")
    progress: str | None
    share: float | None = Field(description="How much is done, if that is known.")
    summary: str | None
    warnings: list[str]
    failures: list[str]


@routes.view("/task", "task.html", TaskState)
def task(site: Site, query: WhichTask) -> Answer:
    """How far a load, a correction or an audit has come, or what it did."""
    found = site.tasks.get(query.id)
    if found is None:
        raise NotFound("this server knows no such task: it may have been restarted since")
    state = {"title": found.title, "progress": found.progress, "share": found.share}
    if not found.result.done():
        return {**state, "status": "running", "summary": None, "warnings": [], "failures": []}
    error = found.result.exception()
    cause = str(error) if isinstance(error, WebominerError | OSError) else "a fault in WebOMiner; see the server's log"
    result = Result("It stopped before the end.", failures=[cause]) if error else found.result.result()
    return {**state, **vars(result), "status": "failed" if result.failures else "done"}
