@G02
Feature: G02 After a conflict

  @G02.e @needs:isolation @needs:isolation-apply
  Scenario Outline: In <mode> mode, the next child lands after a conflict with a line that the user <acts>
    Given an agent "probe"
    And an agent "next"
    And isolation is on, in <mode> mode, with apply on
    And "probe" will change the shared line in isolation, and be held
    And the call to "next" asks for isolation
    And "next" will add a file
    When the parent delegates to "probe"
    And that child is being held
    And the user <acts> the shared line
    And that child is released
    Then the user's repository shows no trace of a conflict
    When the parent delegates to "next"
    Then the work of that child is in the working tree

    Examples:
      | mode  | acts    |
      | patch | commits |

    @needs:isolation-branches
    Examples:
      | mode   | acts    |
      | branch | commits |

    @needs:isolation-branches @needs:isolation-uncommitted
    Examples:
      | mode   | acts  |
      | branch | edits |

  @G02.e @needs:isolation @needs:isolation-apply
  Scenario Outline: In <mode> mode, a conflict in a nested repository keeps the outer changes out too
    Given isolation is on, in <mode> mode, with apply on
    And an agent "first"
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes                                 |
      | an edit, an edit in a nested repository |
    And "first" will be held before it finishes
    And the user works on the default branch
    When the parent delegates to "first"
    And that child is being held
    And the user commits the line that "first" edits in a nested repository
    And that child is released
    Then the user's tree has no change of that child

    @needs:isolation-patches
    Examples:
      | mode  |
      | patch |

    @needs:isolation-branches
    Examples:
      | mode   |
      | branch |
