"""Small real programs that scenarios give a target to talk to. Each reports to a log file."""
