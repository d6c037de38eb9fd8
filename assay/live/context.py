"""Bounds on the context limit. That a server accepts a prompt does not show that it was read."""

import random
import re

from assay.live.chat import Chat
from assay.live.endpoint import Inconclusive, Refused
from assay.live.evidence import ContextLimit

MIN_TOKENS = 256
#: A code stands at each end of the prompt and between these stretches, so one is in its middle.
STRETCHES = 8
#: For the codes, the question and the server's template.
OVERHEAD_TOKENS = 256
#: Each is at least one token, and in common vocabularies exactly one.
FILLER = ("the", "and", "house", "water", "day", "road", "tree", "old", "small", "light", "near")
QUESTION = "List every six-digit code in this message, and say nothing else."

_NAMED_LIMIT = re.compile(
    r"(?:maximum context length is|available context size \(|maximum model length of) ?"
    r"(\d{1,9})(?![,.]?\w)|tokens > (\d{1,9}) maximum",
    re.IGNORECASE,
)


def observe_context(chat: Chat, stated: int | None, tokens: int) -> ContextLimit:
    """Sends one long prompt. If that is refused for a limit, sends another that should fit."""
    try:
        return ContextLimit(stated, _recall(chat, tokens), None, "the model read the whole prompt")
    except Inconclusive as error:
        named = _NAMED_LIMIT.search(error.message) if isinstance(error, Refused) else None
        limit = int(named[1] or named[2]) if named else 0
        # A limit far above what was sent cannot be what stopped it.
        if not 0 < limit <= 2 * (tokens + OVERHEAD_TOKENS) + chat.reply_tokens:
            return ContextLimit(stated, None, None, str(error))
    refusal = f"a prompt of {tokens} words was refused for a limit of {limit} tokens"
    fitting = min(tokens, limit - chat.reply_tokens - OVERHEAD_TOKENS)
    if fitting < MIN_TOKENS:
        return ContextLimit(stated, None, limit, refusal)
    try:
        held = _recall(chat, fitting)
    except Inconclusive as error:
        return ContextLimit(stated, None, limit, f"{refusal}; with {fitting} words, {error}")
    return ContextLimit(stated, held, limit, f"{refusal}; the model read one of {fitting} words")


def _recall(chat: Chat, words: int) -> int:
    """How many tokens the model has shown that it holds, out of a prompt of so many words."""
    stretch = words // STRETCHES
    codes = [str(code) for code in random.sample(range(10**5, 10**6), STRETCHES + 1)]
    filled = (f"Code {code}. {' '.join(random.choices(FILLER, k=stretch))}." for code in codes[1:])
    prompt = f"{' '.join(filled)}\n{QUESTION} The last code is {codes[0]}."
    reply = chat.ask(prompt)
    if reply.prompt_tokens and reply.prompt_tokens < stretch * STRETCHES:
        raise Inconclusive(
            f"the server counted {reply.prompt_tokens} tokens in a prompt of {words} words, "
            "so it seems to cut prompts silently"
        )
    if len(reply.text) > len(prompt) / 2:
        raise Inconclusive("the reply is so long that it may be an echo of the prompt")
    if missing := [code for code in codes if code not in reply.text]:
        raise Inconclusive(
            f"the prompt was accepted, but {len(missing)} of its {len(codes)} codes did not come "
            f"back; {chat.describe(reply)}"
        )
    # A cut that falls between two codes would go unseen, so one stretch does not count.
    return stretch * (STRETCHES - 1)
