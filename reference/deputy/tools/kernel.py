"""Runs one piece of the model's code, in a process of its own. It imports nothing of deputy."""

import json
import os
import sys
from typing import Any


def main() -> None:
    requests, answers = os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(0))
    # The code's own input and output must not get into the conversation with the runtime.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def ask(op: str, **fields: Any) -> Any:
        print(json.dumps({"op": op, **fields}), file=requests, flush=True)
        answer = json.loads(answers.readline())
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["value"]

    class Handle:
        def __init__(self, task: str, **options: Any) -> None:
            self.id = ask("agent", items=[options | {"task": task}])

        def wait(self) -> Any:
            return ask("wait", id=self.id)

    def workpool(tasks: list[str], **options: Any) -> Any:
        return ask("workpool", items=[options | {"task": task} for task in tasks])

    sys.path.insert(0, "")
    exec(compile(ask("code"), "<eval>", "exec"), {"agent": Handle, "workpool": workpool})


if __name__ == "__main__":
    main()
