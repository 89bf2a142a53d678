import sys

from eiplgrader.cli.main import main

sys.exit(main())
