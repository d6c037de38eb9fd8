@Q04
Feature: Q04 Agent shadowing

  The runtime bundles an agent called "task".

  @Q04.a @Q04.b
  Scenario: A project agent beats a user, a package and a bundled agent of its name
    Given these agents
      | name       | source  | model            |
      | vs-user    | user    | lab/from-user    |
      | vs-package | package | lab/from-package |
      | vs-both    | user    | lab/from-user    |
      | vs-both    | package | lab/from-package |
      | vs-user    | project | lab/from-project |
      | vs-package | project | lab/from-project |
      | vs-both    | project | lab/from-project |
      | task       | project | lab/from-project |
      | only-user  | user    | lab/from-user    |
      | only-pkg   | package | lab/from-package |
    And the package is installed
    When the parent delegates to all of them
    Then as a control, the child of "only-user" asks for "from-user"
    And as a control, the child of "only-pkg" asks for "from-package"
    And the children run as follows
      | agent      | model            |
      | vs-user    | lab/from-project |
      | vs-package | lab/from-project |
      | vs-both    | lab/from-project |
      | task       | lab/from-project |
    And each child gets its own agent's role prompt and no other
    And the results say
      | agent      | source  |
      | vs-user    | project |
      | vs-package | project |
      | vs-both    | project |
      | task       | project |
      | only-user  | user    |

  @Q04.a
  Scenario: A project agent that selects no model takes none from the agent that it shadows
    Given a user agent "probe" whose file selects the model "from-user"
    And a project agent "probe"
    When the parent delegates to "probe"
    Then that child gets the role prompt of the project agent
    And every request of that child asks for "parent-model"

  @Q04.b
  Scenario: A bundled agent that nothing shadows is named as bundled
    Given a project agent "Task"
    When the parent delegates to "task"
    Then its result gives the source "bundled"
