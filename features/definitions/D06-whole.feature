@D06
Feature: D06 The whole of a child's prompt and folder

  @D06.a
  Scenario: A role prompt with rules and placeholders arrives whole
    Given an agent "probe" whose prompt has horizontal rules, placeholders and other alphabets
    When the parent delegates to "probe"
    Then every request of that child holds each line of its role prompt

  @D06.a
  Scenario: A child reads, writes and runs commands in the folder where the parent was started
    Given the target starts in the folder "packages/app"
    And an agent "probe"
    And "probe" will do the following
      | action | input                  | content  |
      | read   | README.md              | -        |
      | write  | new/deep/note.txt      | Written. |
      | write  | new/deep/other.txt     | Again.   |
      | run    | cat new/*/* > both.txt | -        |
    When the parent delegates to "probe"
    Then the tool's answer to that child contains "A part of the project."
    And the file "packages/app/both.txt" contains "Written."
    And the file "packages/app/both.txt" contains "Again."

  @D06.a @needs:advisor @needs:child-names @needs:roles
  Scenario: A child that is called "advisor" gets nothing that the parent's advisor has read
    Given the main session's advisor is on
    And the role "advisor" is the model "wise"
    And an agent "plain"
    And the call to "plain" names its child "advisor"
    When the user says "The launch is on Friday."
    And the parent reads a file, and is advised by "lab/wise"
    And the parent delegates to "plain"
    Then no request of that child contains "The launch is on Friday."
