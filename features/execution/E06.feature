@E06
Feature: E06 Capture only (eval)

  Background:
    Given an agent "probe"
    And "probe" will change the shared line

  @E06.a
  Scenario Outline: From eval, apply off holds in <mode> mode when the setting is <setting>
    Given isolation is on, in <mode> mode, with apply <setting>
    When the parent runs "probe" from eval, isolated, with apply off
    Then the work of that child is kept
    And the user's repositories are as they were
    When "probe" is run again from eval, isolated, with apply on
    Then as a control, the work of that child is in the working tree

    Examples:
      | mode   | setting |
      | patch  | on      |
      | branch | on      |
      | patch  | off     |

  @E06.b
  Scenario Outline: Under a capture-only profile, nothing is applied when the parent <route>
    Given isolation is on, in patch mode, with apply on
    And the profile is capture only
    When the parent <route>
    Then the work of that child is kept
    And the user's repositories are as they were

    Examples:
      | route                                                     |
      | runs "probe" from eval, isolated, with apply on           |
      | runs "probe" from eval, isolated, with apply left out     |
      | runs "probe" from eval, not isolated, with apply left out |
      | delegates to "probe"                                      |
