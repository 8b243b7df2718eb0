// Starts the parts of the page.

import { keepAsking } from "./budget.js";
import { watch } from "./camera.js";
import { keepListing } from "./changes.js";
import { showClasses } from "./gallery.js";
import { offer } from "./lesson.js";
import { listen, pick } from "./selection.js";
import { watchForTrouble } from "./trouble.js";

watchForTrouble();
watch(pick);
listen();
offer();
showClasses();
keepListing();
keepAsking();
