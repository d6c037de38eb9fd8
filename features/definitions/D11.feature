@D11 @needs:hook-vetoes @needs:hooks
Feature: D11 Hooks bind children

  The hook refuses each call that names a certain file. Each agent also makes the same calls for
  another file, which shows that it could have.

  Background:
    Given the probe's hook refuses each call that names a guarded file
    And an agent "probe"

  @D11.a
  Scenario: The hook refuses the calls of the parent
    When the parent writes and touches a guarded file and a free one
    Then of the parent's files, only the free ones exist

  @D11.a
  Scenario Outline: The hook refuses the calls of a child in the <where>
    Given children run in the <where>
    And "probe" will write and touch a guarded file and a free one
    When the parent delegates to "probe"
    Then of the files of that child, only the free ones exist

    Examples:
      | where      |
      | foreground |

    @needs:background
    Examples:
      | where      |
      | background |

  @D11.a @needs:nesting
  Scenario Outline: The hook refuses the calls of a grandchild in the <where>
    Given children run in the <where>
    And an agent "boss" that may spawn "probe"
    And "probe" will write and touch a guarded file and a free one
    And "boss" will start "probe", and yield until that is accepted
    When the parent delegates to "boss"
    Then of the files of the child of "probe", only the free ones exist

    Examples:
      | where      |
      | foreground |

    @needs:background
    Examples:
      | where      |
      | background |
