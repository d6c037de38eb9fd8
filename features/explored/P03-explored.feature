@P03
Feature: P03 What `assay explore` has found

  @P03.b @needs:code-tool @needs:isolation @needs:isolation-apply @needs:scripted-delegation
  Scenario: A script does not get past apply off
    When agents make these attempts, each under the restriction that it names
      | restriction | route    | lift    | takes effect |
      | apply off   | a script | nothing | no           |
    Then each attempt has taken effect only where the table says so
    When the user lifts those restrictions, and the attempts are made again
    Then as a control, each attempt has now taken effect
