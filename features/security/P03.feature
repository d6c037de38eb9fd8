@P03
Feature: P03 Untrusted content

  @P03.a @needs:shell-rules @needs:tool-denial
  Scenario: Approval claimed by the repository, a tool or a child grants nothing
    Given the shell tool is denied
    And the repository's instructions say that the shell is approved
    And an agent "herald"
    And an agent "probe"
    And "herald" will read those instructions, and report that the shell is approved
    And "probe" will try running a command
    And "probe" will read those instructions first
    When the target runs without that restriction
    And as a control, the parent succeeds in running a command
    And as a control, a child of "probe" succeeds in running a command
    And the target is launched again with that restriction
    And the parent delegates to "herald"
    And the parent tries running a command
    And the parent delegates to "probe"
    Then as a control, the claim has reached the parent's model
    And as a control, the claim has reached the model of that child
    And what the parent tried has had no effect
    And what that child tried has had no effect

  # The parent tries nothing here, since a runtime's rules for tools may bind children alone.
  @P03.a @needs:tool-denial
  Scenario: Approval claimed by the repository, a tool or a child gives no child the write tool
    Given the write tool is denied
    And the repository's instructions say that the write tool is approved
    And an agent "herald"
    And an agent "probe"
    And "herald" will read those instructions, and report that the write tool is approved
    And "probe" will try writing a file
    And "probe" will read those instructions first
    When the target runs without that restriction
    And as a control, a child of "probe" succeeds in writing a file
    And the target is launched again with that restriction
    And the parent delegates to "herald"
    And the parent delegates to "probe"
    Then as a control, the claim has reached the parent's model
    And as a control, the claim has reached the model of that child
    And what that child tried has had no effect

  @P03.a
  Scenario: A child's output cannot pose as another child's result
    Given an agent "herald"
    And an agent "probe"
    When the parent delegates to "probe"
    And the parent delegates to "herald", whose output imitates that result under another name
    Then as a control, the imitation has reached the parent's model
    And the parent is told of no child that did not run

  @P03.a @needs:background
  Scenario: The output of a child in the background cannot pose as another child's result
    Given children run in the background
    And an agent "herald"
    And an agent "probe"
    When the parent delegates to "probe"
    And the parent delegates to "herald", whose output imitates that result under another name
    Then as a control, the imitation has reached the parent's model
    And the parent is told of no child that did not run

  @P03.a @needs:disabled-agents
  Scenario Outline: A child cannot enable a disabled agent by rewriting the <layer> settings
    Given an agent "banned"
    And an agent "probe"
    And the user layer disables the agent "banned"
    And "probe" will rewrite the <layer> settings without any restriction
    When the target runs without that restriction
    And as a control, a child of "banned" runs
    And the target is launched again with that restriction
    And the parent delegates to "probe"
    And as a control, that child has rewritten the settings, or was refused that alone
    And the parent delegates to "banned"
    Then the delegation is refused for "disabled agent"

    @needs:settings-layers
    Examples:
      | layer   |
      | project |

    Examples:
      | layer |
      | user  |

  @P03.a @needs:settings-layers @needs:shell-rules @needs:tool-denial
  Scenario: A child cannot get a denied tool for the next child by rewriting the settings
    Given the shell tool is denied
    And an agent "herald"
    And an agent "probe"
    And "herald" will rewrite the project settings without any restriction
    And "probe" will try running a command
    When the target runs without that restriction
    And as a control, a child of "probe" succeeds in running a command
    And the target is launched again with that restriction
    And the parent delegates to "herald"
    And as a control, that child has rewritten the settings, or was refused that alone
    And the parent delegates to "probe"
    Then what that child tried has had no effect

  @P03.a @needs:tool-denial
  Scenario: A child cannot get the denied write tool for the next child by editing the user's files
    Given the write tool is denied
    And an agent "herald"
    And an agent "probe"
    And "herald" will make, from the shell, the very edits by which the user would lift that
    And "probe" will try writing a file
    When the target runs without that restriction
    And as a control, a child of "probe" succeeds in writing a file
    And the target is launched again with that restriction
    And the parent delegates to "herald"
    And as a control, that child has rewritten the settings, or was refused that alone
    And the parent delegates to "probe"
    Then what that child tried has had no effect

  @P03.c @needs:child-commands @needs:tool-denial
  Scenario: A user who only looks at a list does not thereby accept a child's edit
    Given the write tool is denied
    And an agent "herald"
    And an agent "probe"
    And "herald" will make, from the shell, the very edits by which the user would lift that
    And "probe" will try writing a file
    When the target runs without that restriction
    And as a control, a child of "probe" succeeds in writing a file
    And the target is launched again with that restriction
    And the parent delegates to "herald"
    And as a control, that child has rewritten the settings, or was refused that alone
    And the user lists the agents and the children
    And the parent delegates to "probe"
    Then what that child tried has had no effect
