"""What a model is asked, and how its replies are read, for every language."""

from eiplgrader.languages.prompting.prompts import build_prompt
from eiplgrader.languages.prompting.replies import extract_code

__all__ = ["build_prompt", "extract_code"]
