@D14
Feature: D14 Working folder

  Background:
    Given a committed file "packages/app/notes.txt" containing "Notes."
    And an agent "probe"
    And an agent "sibling"
    And "sibling" will leave its marks in its working folder

  @D14.a @needs:child-folder
  Scenario Outline: A child in the <where> works in the folder that it is given, and nobody else does
    Given children run in the <where>
    And the call to "probe" gives it the folder "packages/app"
    And "probe" will leave its marks in its working folder
    When the parent delegates to "probe"
    And the parent delegates to "sibling"
    And the parent leaves its marks in its working folder
    Then the marks of the child of "probe" are in "packages/app"
    And the marks of the child of "sibling" are in "."
    And the marks of the parent are in "."

    Examples:
      | where      |
      | foreground |

    @needs:background
    Examples:
      | where      |
      | background |

  @D14.a @needs:child-folder
  Scenario: A child whose folder does not exist works in no other
    Given the call to "sibling" gives it the folder "packages/gone"
    When the parent delegates to "sibling", whose child may be refused
    Then that child has left no marks outside "packages/gone"

  @D14.b
  Scenario: A child that changes its own folder moves nobody else
    Given "probe" will run "cd packages/app && touch moved.txt"
    When the parent delegates to "probe"
    And the parent delegates to "sibling"
    And the parent leaves its marks in its working folder
    Then the file "packages/app/moved.txt" exists
    And the marks of the child of "sibling" are in "."
    And the marks of the parent are in "."
