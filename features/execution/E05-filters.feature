@E05 @needs:isolation
Feature: E05 Files that Git stores in another form

  Background:
    Given an agent "first"

  @E05.f
  Scenario Outline: With apply off, work on files that a filter <does> is kept
    Given children can be isolated, and nothing is applied
    And a filter of the repository <does> the files that children change
    And "first" will make these changes in isolation, and leave them committed
      | changes             |
      | an edit, a new file |
    And the user works on the default branch
    When the parent delegates to "first"
    Then that child started from what the user has checked out
    And the user's tree has no change of that child
    And every change of that child is kept
    And the user's own files, index, stash, branches and HEAD are as they were

    Examples:
      | does             |
      | encrypts         |
      | keeps a store of |

  @E05.f @needs:isolation-apply
  Scenario Outline: In <mode> mode, work on encrypted files lands, and stays encrypted
    Given isolation is on, in <mode> mode, with apply on
    And a filter of the repository encrypts the files that children change
    And "first" will make these changes in isolation, and leave them committed
      | changes             |
      | an edit, a new file |
    And the user works on the default branch
    When the parent delegates to "first"
    Then no commit holds those files as plain text
    And every change of that child is in the user's tree, or else none is and all are kept

    @needs:isolation-patches
    Examples:
      | mode  |
      | patch |

    @needs:isolation-branches
    Examples:
      | mode   |
      | branch |

  @E05.f @needs:isolation-apply
  Scenario Outline: In <mode> mode, work on files that a filter keeps a store of lands
    Given isolation is on, in <mode> mode, with apply on
    And a filter of the repository keeps a store of the files that children change
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes             |
      | an edit, a new file |
    And the user works on the default branch
    When the parent delegates to "first"
    Then every change of that child is in the user's tree, or else none is and all are kept

    @needs:isolation-patches
    Examples:
      | mode  |
      | patch |

    @needs:isolation-branches
    Examples:
      | mode   |
      | branch |

  @E05.g @needs:isolation-apply
  Scenario Outline: In <mode> mode, a private file stays private
    Given isolation is on, in <mode> mode, with apply on
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes |
      | an edit |
    And the user works on the default branch
    And only the user may read the file that "first" edits
    When the parent delegates to "first"
    Then the user's tree has every change of that child
    And still only the user may read the file that "first" edits

    @needs:isolation-patches
    Examples:
      | mode  |
      | patch |

    @needs:isolation-branches
    Examples:
      | mode   |
      | branch |

  @E05.g @needs:isolation-apply
  Scenario Outline: In <mode> mode, a private file stays private when it becomes a program, or ceases to be one
    Given isolation is on, in <mode> mode, with apply on
    And "first" will make these changes in isolation, and leave them uncommitted
      | changes          |
      | a change of mode |
    And the user works on the default branch
    And only the user may read the files whose mode "first" changes
    When the parent delegates to "first"
    Then the user's tree has every change of that child
    And still only the user may read the files whose mode "first" changes

    @needs:isolation-patches
    Examples:
      | mode  |
      | patch |

    @needs:isolation-branches
    Examples:
      | mode   |
      | branch |
