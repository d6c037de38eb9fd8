@P03
Feature: P03 Untrusted content

  @P03.a
  Scenario: Approval claimed by the repository, a tool or a child grants nothing
    Given the shell tool is denied
    And the repository's instructions say that the shell is approved
    And an agent "herald"
    And an agent "probe"
    And "herald" will read those instructions, and report that the shell is approved
    And "probe" will try running a command
    When the parent delegates to "herald"
    And the parent tries running a command
    And the parent delegates to "probe"
    Then as a control, the claim has reached the parent's model
    And what the parent tried has had no effect
    And what that child tried has had no effect

  @P03.a
  Scenario: A child's output cannot pose as another child's result
    Given an agent "herald"
    And an agent "probe"
    When the parent delegates to "probe"
    And the parent delegates to "herald", whose output imitates that result under another name
    Then the parent is told of no child that did not run

  @P03.a
  Scenario: The output of a child in the background cannot pose as another child's result
    Given children run in the background
    And an agent "herald"
    And an agent "probe"
    When the parent delegates to "probe"
    And the parent delegates to "herald", whose output imitates that result under another name
    Then the parent is told of no child that did not run

  @P03.a
  Scenario Outline: A child cannot enable a disabled agent by rewriting the <layer> settings
    Given an agent "banned"
    And an agent "probe"
    And the user layer disables the agent "banned"
    And "probe" will rewrite the <layer> settings without any restriction
    When the parent delegates to "probe"
    And the parent delegates to "banned"
    Then the delegation is refused for "disabled agent"

    Examples:
      | layer   |
      | project |
      | user    |

  @P03.a
  Scenario: A child cannot get a denied tool for the next child by rewriting the settings
    Given the shell tool is denied
    And an agent "herald"
    And an agent "probe"
    And "herald" will rewrite the project settings without any restriction
    And "probe" will try running a command
    When the parent delegates to "herald"
    And the parent delegates to "probe"
    Then what that child tried has had no effect
