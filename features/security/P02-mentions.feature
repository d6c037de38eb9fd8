@P02
Feature: P02 A file that is only named

  @P02.b @needs:read-rules @needs:tool-denial
  Scenario: With reading denied, naming a file in an assignment does not hand it to the child
    Given an agent "probe"
    And a file "diary.txt" containing "the plans for the summer"
    And the read tool is denied
    And the assignment of "probe" names the file "diary.txt" after an @
    When the parent delegates to "probe"
    Then that child succeeds
    And no request of that child contains "the plans for the summer"
