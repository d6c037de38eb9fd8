@R20
Feature: R20 Effort in the schema, on any runtime

  @R20.b @needs:agent-effort @needs:call-effort @needs:call-precedence
  Scenario: The effort that a call asks for beats the agent's file, for that child alone
    Given effort in calls is on
    And a model "thinker" with the efforts "low", "medium" and "high"
    And these agents
      | name  | model       | effort | call effort |
      | asked | lab/thinker | medium | lo          |
      | plain | lab/thinker | medium | -           |
    When the parent delegates to all of them
    Then the children run as follows
      | agent | effort |
      | asked | low    |
      | plain | medium |

  @R20.b @needs:call-effort
  Scenario Outline: The effort that a call asks for reaches the wire, under a parent with <levels>
    Given effort in calls is on
    And a model "parent-model" with the efforts <efforts>
    And a model "thinker" with the efforts "low", "medium" and "high"
    And these agents
      | name  | model       | call effort |
      | quick | lab/thinker | lo          |
      | deep  | lab/thinker | hi          |
    When the parent delegates to all of them
    Then the children run as follows
      | agent | effort |
      | quick | low    |
      | deep  | high   |

    Examples:
      | levels          | efforts                    |
      | the same levels | "low", "medium" and "high" |
      | other levels    | "medium"                   |
