@R16 @needs:fallback @needs:roles
Feature: R16 Fallback in the middle of the work, and switched off

  Background:
    Given a model "first" with the efforts "low", "medium" and "high"
    And a model "spare" with the efforts "low", "medium" and "high"
    And the role "review" is the model "first"
    And these fallback chains
      | role   | chain     |
      | review | lab/spare |

  @R16.d @needs:agent-effort
  Scenario: A child that falls back halfway keeps its history and its effort, and moves no other agent
    Given these agents
      | name  | model   | effort |
      | probe | @review | low    |
      | plain | -       | -      |
    And "probe" will read, be refused once, and finish
    When the parent delegates to "probe"
    And the parent delegates to "plain"
    Then the children run as follows
      | agent | model                    | effort       |
      | probe | lab/first then lab/spare | low then low |
      | plain | lab/parent-model         | -            |
    And the last request of the child of "probe" holds its assignment and what it has read
    And every request of the parent asks for "parent-model"

  @R16.d @needs:coarse-effort @needs:effort-suffix
  Scenario: An effort from the call or from a suffix outlasts a fallback too
    Given effort in calls is on
    And these agents
      | name      | model       | call effort |
      | by-call   | @review     | lo          |
      | by-suffix | @review:low | -           |
    And "by-call" will read, be refused once, and finish
    And "by-suffix" will read, be refused once, and finish
    When the parent delegates to all of them
    Then the children run as follows
      | agent     | model                    | effort       |
      | by-call   | lab/first then lab/spare | low then low |
      | by-suffix | lab/first then lab/spare | low then low |

  @R16.e @needs:model-lists
  Scenario: With fallback switched off, neither a chain nor a list takes over
    Given the model "first" refuses every request
    And these agents
      | name     | model                |
      | by-chain | @review              |
      | by-list  | lab/first, lab/spare |
    And fallback is switched off
    When the parent delegates to all of them
    Then the children run as follows
      | agent    | model     |
      | by-chain | lab/first |
      | by-list  | lab/first |
    And that child fails with the provider's error, and not for want of credentials
    When the target is launched again with fallback on
    And the parent delegates to "by-chain"
    Then as a control, that child has gone on with "spare"
