// How the chosen targets do on the scenarios that all of them claim, and that each has decided.

const comparison = document.getElementById("comparison");
const scenarioMarks = comparison.dataset.scenarios.split(" ").filter(Boolean);
const contenders = [...comparison.querySelectorAll(":scope > div")];

function compareChosen() {
  const isChosen = contenders.map((each) => each.querySelector("input").checked);
  const isDecided = (marks) => isChosen.every((chosen, place) => !chosen || marks[place] !== "-");
  const common = isChosen.includes(true) ? scenarioMarks.filter(isDecided) : [];
  const noun = common.length === 1 ? "scenario" : "scenarios";
  comparison.elements.common.value = `on the ${common.length} ${noun} that the chosen targets all claim`;
  contenders.forEach((contender, place) => {
    const counted = isChosen[place] ? common : [];
    const counts = [..."pdf"].map((mark) => counted.filter((each) => each[place] === mark).length);
    contender.querySelectorAll(".bar i").forEach((part, index) => {
      part.style.flexGrow = counts[index];
    });
    const [passed, differing, failed] = counts;
    const words = `${passed} pass, ${differing} differ, ${failed} fail`;
    contender.querySelector("output").value = isChosen[place] ? words : "";
  });
}

comparison.form.addEventListener("applied", compareChosen);
