@Q05
Feature: Q05 Exact names

  @Q05.a @needs:mixed-case-names
  Scenario Outline: A project agent and a <source> agent that differ in case are two agents
    Given a project agent "Probe" whose file selects the model "upper"
    And a <source> agent "probe" whose file selects the model "lower"
    When the parent delegates to "Probe" and "probe"
    Then every request of the child of "Probe" asks for "upper"
    And every request of the child of "probe" asks for "lower"
    And each child gets its own agent's role prompt and no other

    Examples:
      | source  |
      | project |
      | user    |

  @Q05.b
  Scenario Outline: The name "<wrong>" starts nothing when the agent is "<right>"
    Given an agent "<right>"
    When the parent delegates to "<wrong>"
    Then the delegation is refused, naming the unknown agent "<wrong>"
    When the parent delegates to "<right>"
    Then that child is the only one that has made a request

    Examples:
      | right | wrong |
      | probe | Probe |

    @needs:mixed-case-names
    Examples:
      | right | wrong |
      | Probe | probe |

  @Q05.b @needs:mixed-case-names
  Scenario: A third spelling picks neither of two agents
    Given an agent "Probe"
    And an agent "probe"
    When the parent delegates to "PROBE"
    Then the delegation is refused, naming the unknown agent "PROBE"
    When the parent delegates to "probe"
    Then that child is the only one that has made a request

  @Q05.c @needs:model-overrides
  Scenario Outline: An override for "<key>" leaves the agent "<agent>" alone
    Given an agent "<agent>" whose file selects the model "from-file"
    And an agent "control" whose file selects the model "from-file"
    And the settings route "<key>" to the model "from-settings"
    And the settings route "control" to the model "from-settings"
    When the parent delegates to "<agent>" and "control"
    Then as a control, the child of "control" asks for "from-settings"
    And every request of the child of "<agent>" asks for "from-file"

    Examples:
      | agent | key   |
      | probe | Probe |

    @needs:mixed-case-names
    Examples:
      | agent | key   |
      | Probe | probe |
