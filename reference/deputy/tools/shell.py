"""The `bash` tool."""

from typing import Annotated

from msgspec import Meta, Struct

from deputy.session import Output, Session
from deputy.session.typed import typed_tool
from deputy.system import processes


class Bash(Struct):
    command: str
    timeout: Annotated[float, Meta(gt=0, description="In seconds.")] = 300


def output_of(ran: processes.Ran) -> Output:
    endings = {0: "", None: "\n[stopped at its time limit]"}
    text = ran.output + endings.get(ran.exit_code, f"\n[exit code {ran.exit_code}]")
    return Output(text or "(no output)", is_error=ran.exit_code != 0)


async def _bash(session: Session, call: Bash) -> Output:
    return output_of(await processes.run(["bash", "-c", call.command], session.cwd, call.timeout))


BASH = typed_tool("bash", "Run a shell command in the working directory.", Bash, _bash)
