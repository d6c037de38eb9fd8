@D01
Feature: D01 Agent files: a blank list of tools

  @D01.d @needs:agent-tools @needs:tool-lines
  Scenario: A blank list of tools does not grant every tool in silence
    Given an agent "control"
    And an agent "probe" whose file has nothing after `tools:`
    When the parent delegates to "control"
    Then the child of "control" is offered the tools "write" and "shell"
    When the parent delegates to "probe"
    Then that child has been offered nothing that can write, or a warning names its file
