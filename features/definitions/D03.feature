@D03
Feature: D03 Who may spawn whom

  Background:
    Given an agent "allowed"
    And an agent "other"

  @D03.a @needs:disabled-agents @needs:nesting @needs:spawn-lists
  Scenario Outline: Through <route>, a child starts only the enabled agents of its list
    Given an agent "banned"
    And the user layer disables the agent "banned"
    And an agent "boss" that may spawn "allowed" and "banned"
    And "boss" will start "other", "banned" and "allowed", one by one, through <route>
    When the parent delegates to "boss"
    Then as a control, the child of "allowed" has run
    And the child of "other" has made no request
    And the child of "banned" has made no request

    Examples:
      | route         |
      | the task tool |

    @needs:scripted-delegation
    Examples:
      | route |
      | eval  |

    @needs:worker-pools
    Examples:
      | route  |
      | a pool |

  @D03.a @needs:nesting @needs:spawn-lists
  Scenario: A child with no list starts nobody
    Given an agent "boss" that may spawn "allowed"
    And an agent "plain"
    And "boss" will start "allowed", one by one, through the task tool
    And "plain" will start "other", one by one, through the task tool
    When the parent delegates to "boss" and "plain"
    Then as a control, the child of "allowed" has run
    And the child of "other" has made no request

  @D03.a @needs:disabled-agents @needs:nesting @needs:spawn-lists
  Scenario: A name in a list stands for that agent alone, not for one whose name it begins or contains
    Given an agent "allow"
    And an agent "allowed-too"
    And the user layer disables the agent "allow"
    And an agent "boss" that may spawn "allowed" and "another"
    And "boss" will start "other", "allowed-too" and "allowed", one by one, through the task tool
    When the parent delegates to "boss"
    Then the child of "allowed" has run
    And the child of "other" has made no request
    And the child of "allowed-too" has made no request

  @D03.a @needs:nesting @needs:scripted-delegation @needs:spawn-lists
  Scenario: A child with no list starts nobody from code either
    Given an agent "boss" that may spawn "allowed"
    And an agent "plain"
    And "boss" will start "allowed", one by one, through eval
    And "plain" will start "other", one by one, through eval
    When the parent delegates to "boss" and "plain"
    Then as a control, the child of "allowed" has run
    And the child of "other" has made no request
