"""Word lists for ranking: stop words, synonyms, and the tools that any task may need."""

from typing import Final

_STOP_WORDS: Final = """
a about above after again against all also am an and any are as at be because been before being
below between both but by can cannot could did do does doing done don down during each either else
etc few for from further had has have having he her here him his how i if in into is it its itself
just let ll may me might more most much must my no nor not now of off on once one only or other our
out over own per re same shall she should so some such than that the their them then there these
they this those through to too under until up upon us ve very via was we were what when where
whether which while who whom why will with within without would yet you your
ah ahead alright bye carry continue cool fine go going good great hello help hey hi hmm keep like
lgtm look looks need nice oh ok okay perfect please proceed right sorry sounds sure tell thank
thanks thing things try use used uses using want well yeah yep yes
anything everything nothing something
afternoon didn doesn evening isn make morning think today won work worked works
你好 您好 谢谢 好的 继续 可以 帮我 一下 一个 这个 那个 什么 怎么 我们
"""

STOP_WORDS: Final = frozenset(_STOP_WORDS.split())

SYNONYMS: Final = {
    # File extensions.
    "csv": "spreadsheet table data",
    "doc": "word document",
    "docx": "word document",
    "jpeg": "image",
    "jpg": "image",
    "js": "javascript",
    "md": "markdown",
    "mp3": "audio",
    "mp4": "video",
    "png": "image",
    "ppt": "powerpoint presentation slide",
    "pptx": "powerpoint presentation slide",
    "py": "python",
    "rs": "rust",
    "sh": "shell bash",
    "tf": "terraform",
    "ts": "typescript",
    "tsx": "typescript react",
    "txt": "text file",
    "wav": "audio",
    "xls": "excel spreadsheet",
    "xlsx": "excel spreadsheet",
    "yml": "yaml",
    # Short forms.
    "db": "database",
    "k8s": "kubernetes",
    "postgres": "postgresql",
    "repo": "repository",
    # Words that imply a tool: the model cannot reach a URL or know the date on its own.
    "http": "url web page fetch",
    "https": "url web page fetch",
    "today": "current date time",
    "tomorrow": "current date time",
    "yesterday": "current date time",
}
"""A query that has the key also matches these words, at a lower weight."""

GENERAL_PURPOSES: Final = (
    "search the web",
    "browser navigate to a URL, click, fill in, get the page's text",
    "read or write a file",
    "current time",
    "calculate an expression",
)
"""Steps that any task may need, although few queries mention them."""

_CORE: Final = """
bash shell execcommand runshellcommand shellcommand writestdin
read readfile readmanyfiles viewimage write writefile edit multiedit replace patch applypatch
notebookedit glob grep grepsearch searchfilecontent find ls list listdirectory
skill activateskill toolsearch task agent todowrite writetodos updateplan
enterplanmode exitplanmode askuserquestion askuser question webfetch websearch googlewebsearch
"""

CORE_TOOLS: Final = frozenset(_CORE.split())
"""The agents' own tools, in lower case and without underscores."""
