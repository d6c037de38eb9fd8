@E01
Feature: E01 Task shape

  Background:
    Given an agent "probe" whose file selects the model "from-file"

  @E01.a @needs:call-forms
  Scenario Outline: The <form> setting offers the <form> form alone, and it works
    Given the delegation tool has the <form> form
    When the parent delegates to "probe"
    Then the delegation tool offers only the <form> form
    And that child succeeds

    @needs:batches
    Examples:
      | form  |
      | batch |

    Examples:
      | form |
      | flat |

  @E01.a @needs:batches @needs:call-forms
  Scenario: With the flat setting, a batch is refused
    Given the delegation tool has the flat form
    When the parent sends a batch to "probe"
    Then the delegation is refused for "batch form is off"
    When the parent delegates to "probe"
    Then that child is the only one that has made a request

  @E01.a @needs:isolation @needs:isolation-switch
  Scenario: A call is offered isolation only while the settings allow it
    Given children can be isolated, and nothing is applied
    When the parent takes another turn
    Then the delegation tool offers isolation
    When the target is launched again, with isolation off
    And the parent takes another turn
    Then the delegation tool does not offer isolation

  @E01.b @needs:call-forms
  Scenario Outline: In the <form> form, a model supplied <where> reroutes nothing
    Given the delegation tool has the <form> form
    And an agent "control" whose file selects the model "smuggled"
    When the parent delegates to "control"
    And the parent delegates to "probe", naming the model "smuggled" <where>
    Then as a control, the child of "control" asks for "smuggled"
    And the delegation tool has no "model" field
    And every request of that child asks for "from-file"

    @needs:batches
    Examples:
      | form  | where              |
      | batch | in the assignment  |
      | batch | for the whole call |

    Examples:
      | form | where             |
      | flat | in the assignment |

  @E01.b @needs:model-ids-in-calls
  Scenario: A supplied model does not fill in for an agent that selects none
    Given an agent "plain"
    When the parent delegates to "plain", naming the model "smuggled" in the assignment
    Then every request of that child asks for "parent-model"
