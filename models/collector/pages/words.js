// Shared with documents.py, which reads the text between the backticks.
const WORDS = `
account address agenda album amount annual archive autumn backup balance banana border branch bridge budget camera
canvas chapter chart client coffee column comment contact cotton course credit customer daily delivery design device
draft editor energy event expense export family filter folder forest format friday garden gallery harbour history
holiday image import income index invoice island journal kitchen label layer layout lemon letter library london margin
market meeting member message model monday monthly music network notes number office orange order outline package
palette paper payment pencil people photo planet player preview profile project quarter query recipe record region
release review river sample schedule school season server session shadow signal sketch source spring station status
storage street student summary summer supply system table target ticket timer title topic total travel tuesday value
version video village volume weather weekly winter yellow
`.trim().split(/\s+/);
