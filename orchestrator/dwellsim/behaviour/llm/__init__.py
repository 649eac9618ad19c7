"""Asking any OpenAI-compatible server for typed answers: cached, budgeted and retried.

`settings` and `errors` need only the core install. `client.Llm` needs the `llm` extra.
"""
