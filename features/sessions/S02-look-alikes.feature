@S02
Feature: S02 Restricted tools: names that look alike

  @S02.a @needs:agent-tools @needs:tool-lines
  Scenario: A tool is not granted by a longer name that contains its own
    Given an agent "control" that may read and run commands, in a file with its tools on one line
    And an agent "probe" whose one line of tools has names that only contain those of writing tools
    When the parent delegates to "control"
    Then the child of "control" is offered the tools "read" and "shell"
    When the parent delegates to "probe"
    Then that child is offered no tool that those names contain, or does not run
