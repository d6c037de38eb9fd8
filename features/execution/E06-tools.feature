@E06
Feature: E06 Capture only, whichever tool an agent writes with

  @E06.b @needs:agent-tools @needs:capture-only @needs:code-tool @needs:isolation
  @needs:isolation-apply
  Scenario: Under a capture-only profile, an agent with one way to write is a writer
    Given isolation is on, in patch mode, with apply on
    And the profile is capture only
    And an agent "filer" that may read, and write only with the file tool
    And an agent "runner" that may read, and write only with the shell
    And an agent "coder" that may read, and write only with eval
    And "filer" will write to a relative path with the file tool
    And "runner" will write to a relative path with the shell
    And "coder" will write to a relative path with eval
    When the parent delegates to all of them
    Then once they are released, no child's file is in the user's checkout, though each was written
