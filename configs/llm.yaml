# An LLM writes each resident's week once, and the built-in planner varies it over three months.
# Needs OPENAI_API_KEY, or a local server: add --llm-url. See docs/llm.md.
planner: llm
llm_writes: week
days: 90
residents:
  - description: A widower of 81 with a bad hip, who naps after lunch and follows the cricket.
llm:
  model: gpt-6-luna
  max_tokens: 100000
