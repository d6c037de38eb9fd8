@E05
Feature: E05 What `assay explore` has found

  @E05.c @E05.d @E05.e @needs:isolation @needs:isolation-apply @needs:isolation-patches
  Scenario: By itself, a folder turned file lands: patch mode
    Given isolation is on, in patch mode, with apply on
    And an agent "first"
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes              |
      | a folder turned file |
    And the user works on the default branch
    When the parent delegates to "first"
    Then that child started from what the user has checked out
    And the user's tree has every change of that child
    And the user's own files, index, stash, branches and HEAD are as they were
