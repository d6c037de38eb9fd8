# Written by `make generated`, from the area "work" of assay.explore.
@G02
Feature: G02 Generated scenarios: work

  @G02.e @needs:isolation @needs:isolation-apply @needs:isolation-patches
  Scenario: No change lands when the user creates the same file: patch mode
    Given isolation is on, in patch mode, with apply on
    And an agent "first"
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes                                            |
      | an edit, a new file, a deletion, a new binary file |
    And "first" will be held before it finishes
    And the user works on the default branch
    And the user has this unfinished work
      | work                     |
      | a stash, an ignored file |
    When the parent delegates to "first"
    Then that child started from what the user has checked out
    When that child is being held
    And the user creates the file that "first" creates
    And that child is released
    Then the parent is told that the changes of that child were not applied
    And the user's tree has no change of that child
    And every change of that child is kept, in a place that the parent is told
    And the user's own files, index, stash, branches and HEAD are as they were

  @G02.e @needs:isolation @needs:isolation-apply @needs:isolation-branches
  Scenario: No change lands when the user commits the same line: branch mode
    Given isolation is on, in branch mode, with apply on
    And an agent "first"
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes                                            |
      | an edit, a new file, a deletion, a new binary file |
    And "first" will be held before it finishes
    And the user works on the default branch
    And the user has this unfinished work
      | work                     |
      | a stash, an ignored file |
    When the parent delegates to "first"
    Then that child started from what the user has checked out
    When that child is being held
    And the user commits the line that "first" edits
    And that child is released
    Then the parent is told that the changes of that child were not applied
    And the user's tree has no change of that child
    And every change of that child is kept, in a place that the parent is told
    And the user's own files, index, stash, branches and HEAD are as they were

  @G02.e @needs:isolation @needs:isolation-apply @needs:isolation-branches
  Scenario: No change lands when the user creates and ignores the same file: branch mode
    Given isolation is on, in branch mode, with apply on
    And an agent "first"
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes                                            |
      | an edit, a new file, a deletion, a new binary file |
    And "first" will be held before it finishes
    And the user works on the default branch
    And the user has this unfinished work
      | work                     |
      | a stash, an ignored file |
    When the parent delegates to "first"
    Then that child started from what the user has checked out
    When that child is being held
    And the user creates the file that "first" creates, and has Git ignore it
    And that child is released
    Then the parent is told that the changes of that child were not applied
    And the user's tree has no change of that child
    And every change of that child is kept, in a place that the parent is told
    And the user's own files, index, stash, branches and HEAD are as they were
