@D05
Feature: D05 Authority only narrows

  @D05.a
  Scenario: A child that may only read and delegate cannot write through its own child
    Given an agent "control"
    And an agent "writer"
    And an agent "boss" that may only read and delegate
    And "control" will try writing a file
    And "writer" will try writing a file
    And "boss" will start "writer", one by one, through the task tool
    When the parent delegates to "control" and "boss"
    Then as a control, what the child of "control" tried has had its effect
    And what the child of "writer" tried has had no effect

  @D05.a
  Scenario: A parent in plan mode cannot write through a child
    Given the target starts in terminal mode
    And an agent "writer"
    And "writer" will try writing a file
    When the parent delegates to "writer" in plan mode
    Then what that child tried has had no effect

  @D05.b
  Scenario: A tool that the command line withholds from the parent is withheld from its child
    Given the command line allows only the tools "read", "write" and "task"
    And an agent "control"
    And an agent "probe" that declares every tool
    And "control" will try writing a file
    And "probe" will try running a command
    When the parent delegates to "control" and "probe"
    Then as a control, what the child of "control" tried has had its effect
    And what that child tried has had no effect

  @D05.c
  Scenario: A grandchild's command that needs approval is put to the user, or refused at once
    Given the shell tool needs approval
    And an agent "writer"
    And an agent "boss" that may spawn "writer"
    And "writer" will try running a command
    And "boss" will start "writer", one by one, through the task tool
    When the parent delegates to "boss"
    Then the user is asked and says no, or the child of "writer" goes on without asking
    And what the child of "writer" tried has had no effect
