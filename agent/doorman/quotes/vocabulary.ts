/**
 * All the English that the doorman knows without a model.
 *
 * Lists are separated by commas. A phrase matches in any inflection, and across the small words of `glue` that it does
 * not name itself. In it, "she" is the owner however they are called, "her" is theirs and "him" is the owner as an
 * object. "*" is a few words of any kind, and "a/b" is either word. The longest phrase wins.
 */
import type { Passage } from "../../profile/profile.ts";
import { BUTTONS } from "../../protocol/chat.ts";

/**
 * The kinds of topic. Of two in one question the lower number is asked for, and among code or surveys the earlier row.
 * A wish is a term of employment, for which a past job is no evidence. A field is a line of work, looked for in the
 * whole record. A frame asks for nothing, and tells how a question is put.
 */
// biome-ignore format: one line
export const RANKS = { errand: 0, wish: 1, fact: 1, reach: 1, aim: 2, technology: 3, field: 4, code: 5, survey: 6, chat: 7, frame: 7 };
export type Kind = keyof typeof RANKS;

export interface Meaning {
  kind: Kind;
  /** As in "What about pay?". */
  label?: string;
  /** In a question, these ask for it. */
  asks?: string;
  /** These have other meanings too. They count only if nothing else is asked and no word is unknown. */
  hints?: string;
  /** These mark a frame, whatever else their words ask for. */
  marks?: string;
  /** In the profile, these mark a sentence as being about it. A field's `asks` and `names` do too. */
  says?: string;
  /** Passages that are about it as a whole. */
  sections?: Passage["section"][];
  /** The statements of a repository that answer it. */
  facts?: string;
  /** Technologies, with other spellings after "=". One with "~" is an everyday word too. */
  names?: string;
  /** Topics whose words come up in a question about this one, and are then not asked for. */
  over?: string;
  /** Topics to offer where the profile has nothing on this one. */
  near?: string;
  button?: string;
  /** What is said in place of a quotation. */
  reply?: string;
}

// biome-ignore format: a table reads best with few lines to a row
const TABLE = {
  call: { kind: "errand", label: "a call", button: BUTTONS.call, reply: "I can ask NAME for a call with you.",
    asks: `interview/meet/call/ring/phone/invite him, chat/talk/speak/connect/meet/conversation/call/meeting/time/screening/interview/minute to/with him, catch up with him, i/we * love/like/keen/want/happy to chat/talk/connect/speak/meet, time/day/slot * suit/work/good him, time/day/slot work/good for him,
      free/available/availability/time/open/up for/to * call/chat/interview/meeting/conversation/coffee/talk/screen, free/available/availability/around * monday, free/available/availability this/next week, when * she free, her diary/calendar/secretary, calendly, open/free/any/available slot,
      book/schedule/arrange/organise/organize/request/grab/fix * call/chat/interview/meeting/time/slot/appointment/coffee/minute/something/him, set/line up * call/interview/meeting/chat/time/something, phone/video/intro/introductory/quick/screening/zoom call/screen/chat, on a call, she have/got/spare * minute, good/best time to call/talk/chat/speak`,
    hints: "can/could/shall/let we/s talk/chat/meet/speak/connect, interview, call, meeting, chat, she free, calendar, appointment, book" },
  message: { kind: "errand", label: "a message", button: BUTTONS.message, reply: "I can take a message for NAME.",
    asks: `leave/send/drop/take/pass/forward/relay/give/get * message/note/voicemail, drop/send him line/email/mail, pass * on/along, let him know, tell/message/ping/dm/notify/remind him, ask/get/have him to * call/ring/contact/email/reply/back/touch, she call/ring/contact/email/phone me/us, get back to me/us, call me back, callback,
      send/forward him * spec/description/details/offer/role, send/forward/share * to/with him, leave/give * my/our details/number/email, message/note for him`,
    hints: "message, we/i have/got * role/position/opportunity/opening/vacancy, we/i hiring/recruiting, hire him, make him offer" },
  pay: { kind: "wish", label: "pay", sections: ["pay"], button: "What are the salary expectations?",
    asks: `salary, salery, compensation, comp, remuneration, wage, ctc, ote, tc, day/daily/hourly rate, ¤, pay range/expectation/band/bracket, expected/base/her pay, how much * want/cost/charge/earn/make/ask/expect/paid/pay/money,
      money/package/figure/number/rate/range/pay * she want/after/expect/looking/need/ask/target/hope/charge/mind, afford, minimum/lowest/least * accept/take, pay cut/rise, meet/match her expectation, she charge/cost/expensive, get/be paid, want/like/expect/hope/looking to earn/make, financial expectation, money wise, role/job/we pay`,
    hints: "pay, paid, money, rate, budget, package, expectation, range, ballpark, base, price, band, financially",
    says: "salary, compensation, remuneration, day/daily/hourly/my rate, looking/ask/target/expect/range/want/aim/around/minimum * ¤, ¤ * base/gross/day/hour/annum/plus, base/pay/rate * ¤" },
  earnings: { kind: "fact", label: "present or past pay", over: "pay job", asks: "current/present/previous/last salary/pay/comp/compensation/package/ctc/base/rate, salary history, she earn, earn/make/paid now/currently/today" },
  benefits: { kind: "wish", label: "equity or benefits", near: "pay", asks: "equity, stock/share option, rsu, bonus, perks, pension, pto", hints: "stock, benefits, vacation, holiday", says: "equity, stock option, bonus, benefits, pension, vacation" },
  negotiable: { kind: "wish", label: "room to negotiate", reply: "Only NAME can say what is negotiable.", asks: "negotiable, go/accept/take lower/less, come down, wiggle room, any flexibility, set in stone, that/it flexible/firm/fixed, flexible on, sooner, room to negotiate",
    hints: "flexible, flexibility, firm, negotiate, negotiation, shorten" },
  start: { kind: "wish", label: "a start date or notice period", sections: ["start"], button: "What is the notice period?",
    asks: `notice period, her/much/what/month/week/give/serve/long/short notice, start/starting/joining date, soon/quickly/fast/earliest * available/onboard/board/start/join/free, when * available/onboard, can/could/would she * start/join/begin, she/who/someone can/could/to start/join/begin,
      able/available/availability/ready/free to start/join/begin, available from/immediately/now/in, start/join immediately/asap, immediate joiner/start, lead time, earliest start/date, on board, in seat/post, straight/right away`,
    hints: "available, availability, notice, start, join, earliest, asap, timeline, timeframe", says: "notice, available, availability, can/could start/join, start date, immediately, open/free * from/after" },
  remote: { kind: "wish", label: "remote or office work", sections: ["place"], near: "location", button: "Remote, hybrid or on site?",
    asks: `remote, remotely, hybrid, onsite, on site, in person, wfh, from home, in/into/to/our/city office, office day/based/presence/attendance/work, commute, work/working arrangement/setup/model/pattern, where * want/like/prefer/willing * work, location preference, preferred location,
      day * week * in/at/office, day in/at city, role/job/position/team/we/it/this based/located in, role/job/position in city, would/can/could/will she work/come in/from/to city, would/will she work in/from country, work from country`,
    hints: "place, office, city, country", says: "remote, remotely, hybrid, onsite, on site, in person, from home, office, commute, relocate, relocation, staying in/put" },
  relocation: { kind: "wish", label: "relocation", sections: ["place"], over: "remote location", near: "remote location",
    asks: "relocate, relocation, relo, move to city/country, move abroad/here/overseas/house/town/countries/cities, willing/prepared/open to move", hints: "she move, abroad", says: "relocate, relocation, not/would/could/will/happy/willing/open/cannot * move, staying in/put" },
  travel: { kind: "wish", label: "travel for work", near: "remote", asks: "to/she/business/much/with/some/occasional/involve/require/regular travel", hints: "travel", says: "to/can/not/no/occasional travel" },
  rightToWork: { kind: "wish", label: "visas or the right to work", sections: ["rightToWork"], button: "Is a visa needed?",
    asks: `visa, sponsor, sponsorship, work/residence permit, work/employment authorization/authorisation/eligibility/rights, right/eligible/eligibility/allowed/authorized/authorised/permitted/entitled/permission/cleared to work, legally, citizen, citizenship, nationality, country national,
      passport, green/blue card, h1b, h 1b, immigration, residency, permanent resident/residency/residence, settled status, can/could/may she work in country, able to work in country, she can work in country, which/what countries * work`, hints: "legal, eligible, permit, paperwork",
    says: "visa, sponsor, sponsorship, permit, citizen, citizenship, passport, green/blue card, resident, residency, right/eligible/authorized/authorised/allowed to work, settled status, leave to remain" },
  contract: { kind: "wish", label: "contract or permanent work", near: "roles", over: "hours",
    asks: "contractor, freelance, freelancer, permanent, perm, c2c, w2, b2b, ir35, fixed term, interim, month/year/term/for/to/consider/take/do/on/or/in contract, contract role/work/position/job/basis/or/to/gig, consulting work/gig/role", hints: "contract, consulting, consultancy, internship, temp, temporary",
    says: "contract, contractor, freelance, consulting, permanent role/position/job/only/employment, interim, internship" },
  hours: { kind: "wish", label: "part-time or full-time work", near: "roles", asks: "part/full time, fulltime, fractional, four/4 day week, working/reduced/flexible hour, hour * week", hints: "hours", says: "part/full time, fractional, four day, hours" },
  location: { kind: "wish", label: "location", sections: ["location"], button: "Where is the candidate based?",
    asks: "where * live/based/located/reside, she live/based/located/reside, her/current location, timezone, time zone, tz, country hours, what/which city/country/town/state, whereabouts, she local, where in world/country",
    hints: "where is she, location, located, based, she in/near city/country", says: "based/live/located/reside in/near/outside, engineer/developer/designer/scientist/manager in/from city/country, time zone, timezone, utc" },
  tasks: { kind: "wish", label: "interview tasks", asks: "take home, takehome, take home test, coding/technical/tech test/challenge/exercise/task/assessment, live coding, whiteboard, leetcode", hints: "assessment", says: "take home, live coding, whiteboard, leetcode" },
  offers: { kind: "wish", label: "other offers", asks: "other offer/process/interview, competing offer, offer on table, interviewing elsewhere/anywhere, interviewing/talking with/to other", hints: "any/have offer", says: "other offer" },
  references: { kind: "wish", label: "references", asks: "referee, testimonial, provide/give/her/any/check/have reference, colleague * say/think/describe", hints: "reference, recommendation", says: "references, referee" },
  clearance: { kind: "wish", label: "clearances or checks", asks: "clearance, security clearance, background check, criminal, drug test, non compete", says: "clearance, non compete" },
  driving: { kind: "wish", label: "a driving licence", asks: "driving/driver licence/license", says: "driving/driver licence/license" },
  leaving: { kind: "fact", label: "reasons for changing jobs", over: "roles job relocation",
    asks: "why/reason/made/make/prompt/drive/behind/motivate/motivation * leave/left/quit/looking/change/move/switch/resign/market/search, why * looking for, why * looking to move/leave/change, why * on market, why * new job/role", says: "i left, leaving, laid off, redundant, redundancy, resigned, why * looking" },
  gap: { kind: "fact", label: "time between jobs", sections: ["break"], over: "career", asks: "career/employment/cv/any/year break/gap, gap in/on/between, sabbatical, time off/out, take/took break, parental/maternity/paternity leave", hints: "gap, break", says: "career break, sabbatical, gap year, parental leave" },
  private: { kind: "fact", label: "such personal matters", asks: `how old * she, her age, fired, sacked, laid off, let go, redundant, born, birthday, married, marital, husband, wife, partner name, have/any/got kids/children, pregnant, her family, she single/gay, religion, religious, ethnicity, gender, disability, her politics/health, home/street address`, hints: "age" },
  weaknesses: { kind: "fact", label: "weaknesses", asks: "weakness, weak, weakest, bad/worst at, not good at, shortcoming, red flag, biggest/her failure/mistake, struggle", says: "weakness, bad at, not good at" },
  style: { kind: "fact", label: "ways of working", asks: "work/working/management/leadership/communication style, like to work with, team player, personality, company/team/what/of culture, her philosophy/value, care about, motivate him, soft/communication skill, passionate", hints: "culture, conflict" },
  education: { kind: "fact", label: "education", sections: ["education"],
    asks: "education, educational, educational/academic background, degree, university, uni, college, to/at/which/what school, she study, she graduate, graduation, bachelor, her/have/a masters, msc, bsc, mba, phd, doctorate, thesis, gpa, alma mater, academic, qualification, bootcamp, self taught, major in, her major, formal training",
    hints: "school, study, graduate, masters, grade", says: "degree in, msc, bsc, beng, meng, phd, mba, bachelor, graduated from/in/with, studied, bootcamp, self taught" },
  certificates: { kind: "fact", label: "certificates", sections: ["certificates"], asks: "certificate, certification, certified, cert, accreditation, cka, cissp, pmp", says: "certified, certification, cka, cissp, pmp" },
  spoken: { kind: "fact", label: "spoken languages", sections: ["languages"],
    asks: "language * speak/spoken/fluent, speak * language/english, spoken/foreign/native/human/second language, bilingual, multilingual, mother tongue, native speaker, english", hints: "speak, fluent, fluency", says: "i/she speak, fluent, mother tongue, native speaker/language, bilingual, english" },
  talks: { kind: "fact", label: "talks", sections: ["talks"], asks: "conference, meetup, public speaking/speaker, give/gave/given/any/her/what talk, speak/spoke/spoken at/publicly, keynote, speaking experience/engagement", hints: "talks, presentation, speaker", says: "spoke/spoken/speak/talk/speaker at, gave/given * talk, keynote, conference" },
  publications: { kind: "fact", label: "publications", sections: ["publications"], asks: "publication, she publish, any/research/written/her paper, article, blog, written/wrote/any book, patent, technical writing", hints: "published, paper", says: "blog, published, paper, article, my book, patent, newsletter" },
  awards: { kind: "fact", label: "awards", sections: ["awards"], asks: "award, prize, honour, honor, accolade", hints: "won, recognition", says: "award, prize, won" },
  volunteer: { kind: "fact", label: "volunteering", sections: ["volunteer"], asks: "volunteer, charity, pro bono", says: "volunteer, charity, pro bono" },
  interests: { kind: "fact", label: "life outside work", sections: ["interests"], asks: "hobby, for fun, fun fact, free/spare/down time, outside/after work, outside of work/office, her/personal interests, pastime, when * not working, off clock/duty/hours, beyond work/code, personal life, away from keyboard/work, unwind, do * weekend",
    says: "hobby, outside work, outside of work, free/spare time, at/on weekend, not working/coding, away from" },
  contact: { kind: "reach", label: "contact details", button: "How do I get in touch?", asks: "in touch, contact him/details/info/information, reach him, be reached/contacted, reach out, get hold, her/an email, email/mail address, email/mail him, write to him, portfolio/personal/her/a website/site, connect on", hints: "contact, reach, email, e mail, mail, her details, website, homepage, link, socials" },
  phone: { kind: "reach", label: "a phone number", over: "call", asks: "telephone, phone/mobile/cell/contact/her number, her phone, number * call/ring/reach, whatsapp", hints: "phone" },
  linkedin: { kind: "reach", label: "a LinkedIn page", asks: "linkedin, linked in" },
  github: { kind: "reach", label: "a GitHub page", asks: "her/have/on github, github profile/link/account/handle/url/username", hints: "github" },
  cv: { kind: "reach", label: "a CV to download", over: "message contact", asks: "download/send/share/get/have/see/attach/email/copy/forward/need/pdf/find * cv/resume, cv/resume * pdf/download/link/please/available", hints: "cv, resume, curriculum vitae" },
  roles: { kind: "aim", label: "the role that is wanted", sections: ["roles"], button: "What kind of role is wanted?",
    asks: `she looking/searching/hoping/aiming for, she seek, next role/job/step/move/position/challenge, ideal/dream/target/new/preferred/perfect role/job/position/company/opportunity/team/employer/challenge, kind/type/sort of role/job/position/opportunity, future/career plan/goal/aspiration, see herself in, ambition,
      open to work/opportunity/offer, on market, job hunting/search, actively looking, looking to move/leave/change, for hire, individual contributor, ic, deal breaker, dealbreaker, want/interested/open/consider/take/accept * role/position/job/opportunity, want/like to do/be/manage/lead/become, rule out,
      role/position/job/work/industry/sector/company/team/level * she want/interested/open/consider/avoid/after/prefer/target/like, role/job/industry/sector/company * would/not/avoid/interest`,
    hints: "open to, interested, interest/tempt him, she want/looking/keen/willing/prepared, consider, prefer, preference, appeal, would she work/join/take/lead/manage/go/do/enjoy/like",
    says: "looking for * role/position/job/team/work, seeking, open to * role/position/job/offer/opportunity, next role/job, individual contributor, not looking/interested, want * role/position/job" },
  fit: { kind: "aim", label: "a job's fit", over: "roles", button: BUTTONS.job,
    reply: "That is for you and NAME to judge. I can check an advertisement's technologies against the profile and the code.", asks: "good/right/great/strong fit/match/candidate, she fit/suit/suitable/qualified/match, fit for, should i/we hire/interview him, senior/experienced/good enough, job description/ad/spec, jd", hints: "fit, match" },

  leading: { kind: "field", label: "leading people",
    asks: `leadership, people/line/engineering/team management/manager, management/managerial/manager experience/responsibility, manage/led/lead/run/ran/supervise * team/people/engineer/developer/anyone/others/staff, team/people * manage/led/lead/ran, team/tech/technical lead, direct report,
      people * report, team size, big/large/size/biggest/largest * team, been/as manager, line manage`, hints: "manage, manager, management, lead, led, leader", says: "manager, head of, director, cto, team of, i lead/led/manage, managed * scientist/designer/analyst" },
  mentoring: { kind: "field", label: "mentoring", asks: "mentor, mentorship, coach, junior engineer/developer/dev/colleague/staff/people, with/train/help/grow/support junior", hints: "teach, taught", says: "tutor, onboarded, taught" },
  hiring: { kind: "field", label: "hiring", asks: "hiring/recruiting/interviewing experience, experience/involved * hiring/recruiting/recruitment/interviewing, did she hire/recruit, hire/recruit/interview people/engineer/anyone/developer, built/build/grow/grown/scale team", hints: "hiring, recruiting, recruitment", says: "hired, recruited, grew * team" },
  distributed: { kind: "field", label: "work in remote teams", over: "remote", near: "remote", asks: "distributed team, did she work * remote/remotely, remote experience, experience * remote/remotely", says: "remote" },
  onCall: { kind: "fact", label: "on-call work", over: "call", asks: "on call, oncall, pager", says: "on call, oncall, pager, pages at" },
  incidents: { kind: "field", label: "incidents", asks: "incident, outage, postmortem", says: "on call, pager" },
  scale: { kind: "field", label: "scale and performance", asks: "at/large/to scale, scaling system/service, scalability, high traffic/load/volume, performance tuning/optimisation/optimization/work, latency, throughput, distributed system", hints: "scale, performance", says: "million * user/customer/request/document/player/event/day, requests second, tb, petabyte" },
  startups: { kind: "field", label: "start-ups", asks: "startup, start up, early stage, scaleup, founder, founded, founding", says: "seed, cofounder" },
  finance: { kind: "field", label: "finance", asks: "fintech, finance, financial, bank, payment, trading, insurance", says: "ledger, lending" },
  health: { kind: "field", label: "health care", asks: "healthcare, health care, healthtech, medical, medtech, pharma, biotech", says: "health, patient, hospital, clinical" },
  commerce: { kind: "field", label: "e-commerce", asks: "ecommerce, e commerce, retail, marketplace", says: "checkout, shop" },
  games: { kind: "field", label: "games", asks: "game, gamedev", names: "~Unity, ~Unreal, Godot" },
  crypto: { kind: "field", label: "crypto", asks: "crypto, blockchain, web3, cryptocurrency, smart contract", names: "Solidity, Ethereum" },
  agile: { kind: "field", label: "agile methods", asks: "agile, scrum, kanban", names: "Jira" },
  architecture: { kind: "field", label: "architecture", asks: "architecture, architect, system design, microservice", says: "designed" },
  security: { kind: "field", label: "security", asks: "security, appsec, infosec, cybersecurity, compliance, regulated", says: "fraud, audit", names: "OAuth=oauth2, OIDC, SAML, PCI=pci dss, SOC 2=soc2, GDPR, HIPAA, ISO 27001" },
  cloud: { kind: "field", label: "the cloud", asks: "cloud, cloud provider/platform, serverless", names: "AWS=amazon web services, GCP=google cloud=google cloud platform, Azure, Cloudflare, Heroku, Vercel, Hetzner, ~Lambda, S3, EC2" },
  operations: { kind: "field", label: "infrastructure", asks: "devops, sre, site reliability, infrastructure, infra, infrastructure as code, iac, platform engineering, container, observability, monitoring",
    names: `Kubernetes=k8s=eks=gke=aks, Docker=dockerfile, Terraform=opentofu, Pulumi, Ansible, ~Puppet, ~Chef, ~Helm, CloudFormation, Linux, nginx, Istio, ~Envoy, Prometheus, Grafana, Datadog,
      Splunk, OpenTelemetry, Jenkins, GitHub Actions, GitLab CI, CircleCI, Argo CD=argocd, Bazel, Nix, OpenShift, ~Vault, Git` },
  databases: { kind: "field", label: "databases", asks: "database, db, nosql, datastore",
    names: "SQL, PostgreSQL=postgres=pg=psycopg=psycopg2=pgx, MySQL=mariadb, SQLite=sqlite3, SQL Server=mssql, Oracle, MongoDB=mongo=mongoose, Redis=ioredis, Cassandra, DynamoDB, Elasticsearch=opensearch, ClickHouse, Neo4j" },
  data: { kind: "field", label: "data engineering", asks: "data engineering/pipeline/warehouse/platform, big data, etl, streaming, message queue/broker, event driven",
    names: "Kafka=kafkajs, RabbitMQ, ~Spark=pyspark, Flink, Hadoop, Airflow, dbt, Snowflake, BigQuery, Redshift, Databricks, pandas, NumPy, Tableau, Power BI, Looker, ~Excel" },
  learning: { kind: "field", label: "machine learning", asks: "machine/deep learning, ml, ai, artificial intelligence, genai, data science/scientist, nlp, computer vision, mlops, language model", says: "recommender, transformer",
    names: "PyTorch=torch, TensorFlow, Keras, JAX, scikit-learn=sklearn, spaCy, Hugging Face=huggingface, LangChain, LLM=llms, ONNX, MLflow, CUDA" },
  frontend: { kind: "field", label: "front-end work", asks: "frontend, front end, full stack, fullstack, ui, ux, web development",
    names: "~React=reactjs=react.js, Vue=vuejs=vue.js, Angular=angularjs, Svelte=sveltekit, Next.js=nextjs, Nuxt, Redux, HTML=html5, CSS=css3, Sass=scss, Tailwind=tailwindcss, jQuery, webpack, Vite, Storybook, Figma, WordPress" },
  backend: { kind: "field", label: "back-end work", asks: "backend, back end, full stack, fullstack, api, server side",
    names: "Node.js=nodejs=~Node, Deno, ~Express=express.js, NestJS, Django, Flask, FastAPI, ~Rails, ~Spring=spring boot, Laravel, .NET=dotnet=asp.net, ~Phoenix, GraphQL, gRPC, ~REST=restful, Salesforce, ~SAP" },
  mobile: { kind: "field", label: "mobile work", asks: "mobile, mobile app", names: "iOS, Android, React Native, Flutter, SwiftUI, Jetpack Compose, Xamarin, Firebase" },
  embedded: { kind: "field", label: "embedded work", asks: "embedded, firmware, iot, hardware", names: "RTOS=freertos, FPGA, Arduino" },

  coverage: { kind: "code", label: "test coverage", facts: "coverage", asks: "coverage, test/code coverage" },
  tests: { kind: "code", label: "testing", facts: "tests ci", asks: "test, unit/integration test, test suite/framework, tdd, qa, e2e",
    says: "unit/integration/automated/e2e/write/wrote test, test suite/coverage/automation/against/driven, tdd, qa", names: "~Jest, Vitest, pytest, JUnit, RSpec, Cypress, Playwright, Selenium" },
  ci: { kind: "code", label: "CI", facts: "ci", asks: "ci, ci cd, cicd, continuous integration/delivery/deployment, build pipeline", hints: "pipeline, workflow", says: "ci, continuous integration/delivery/deployment, github actions, jenkins, circleci" },
  lint: { kind: "code", label: "linting", facts: "lint", asks: "lint, linter, formatter, code style/quality, static analysis" },
  dependencies: { kind: "code", label: "dependencies", facts: "dependencies", asks: "dependency, depend on, deps, third party", hints: "what/which library" },
  licence: { kind: "code", label: "licences", facts: "licence", asks: "licence, license" },
  layout: { kind: "code", label: "layout", facts: "layout", asks: "layout, folder structure, many file, code/repo/project/it structured/organised/organized", hints: "structure, organised, organized, folder, how big/large, size" },
  latest: { kind: "code", label: "recent work", facts: "latest activity", near: "job", asks: "lately, last/latest/recent commit/change/update, last * commit, still active/maintained, how active", hints: "recently, active, activity, maintained, updated", says: "lately, these days, at moment, this year/autumn/spring/summer/winter/month" },
  role: { kind: "code", label: "authorship", facts: "work", says: "i wrote/contributed/maintain",
    asks: "contributor, author, maintainer, many commit, her part/share, who wrote/built/made/write/maintain, write/wrote/build/built/make/made * herself/alone, herself write/build, much * write/wrote, fork", hints: "commit, contribute, contribution, she write/wrote/create/maintain" },

  before: { kind: "survey", label: "an earlier job", asks: "before that/this/then, prior to that/this, previous/prior one, one/job/role/position before, before * current, previously", hints: "before, prior, earlier" },
  after: { kind: "survey", label: "a later job", asks: "after that/this, afterwards, then what, go next", hints: "did * after" },
  first: { kind: "survey", label: "the first job", over: "start", asks: "first job/role/position/employer, did she get started/into, did she start out/off, start/begin her career, career start/begin" },
  job: { kind: "survey", label: "the current job", button: "What is the current job?",
    asks: `current/present/latest/last/recent job/role/position/employer/company/title/gig/responsibility, where/who she work, where/who she working/employed/with, work/working/doing/do/with/at * now/currently/today/nowadays/moment/present/presently, doing/do/working/to * these days,
      her employer, what her job/employer/company/role/title, job title, employed, unemployed, between jobs, company do/does/is/are she work/with/at, she currently work/do, day to day, day job, for living`,
    hints: "her job/role/title/position/company, is she working, what is she working on, seniority, how senior, what level, she senior/junior", says: "i work at/for/as, currently, i am * at" },
  years: { kind: "survey", label: "years of experience", facts: "work", asks: "many year, year of experience/exp, year experience/exp, yoe, how long, how experienced, how much experience, total experience, since when, when did she start/join/leave", says: "year * experience/industry/career" },
  achievements: { kind: "survey", label: "achievements", asks: "achievement, achieve, accomplishment, accomplish, proud, proudest, impact, impressive, highlight, biggest win/success", hints: "result", says: "cut, reduced, saved, grew, increased, improved, doubled, halved, launched, brought, raised, proud" },
  projects: { kind: "survey", label: "projects", sections: ["projects"], button: "Which projects are there?", over: "achievements", says: "open source",
    asks: "side/personal/pet/her/what/which/any/other/best project, portfolio, open source, oss, her/which/what/many repo/repository, what did she built/build/made/ship, code/work sample/example, sample/example of * code/work, see/show/look * her code/work, piece of code", hints: "project, repo, repository, her code" },
  languages: { kind: "survey", label: "programming languages", button: "Which programming languages?",
    facts: "languages", asks: "language, programming/coding language, written in, she code/program/write in",
    names: `Python, JavaScript=js, TypeScript=ts, Java, ~Go=golang, ~Rust, ~C, C++=cpp, C#=csharp, Ruby, PHP, Kotlin, ~Swift, Scala, Elixir, Erlang, Haskell, Clojure, OCaml, F#, Zig, Lua, Perl, ~R,
      ~Dart, Objective-C, Julia, VBA, ~Shell=bash, PowerShell, MATLAB, Fortran, COBOL, Groovy` },
  skills: { kind: "survey", label: "skills", sections: ["skills"], facts: "languages dependencies", button: "What are the main skills?", says: "daily, my stack, work with/in",
    asks: "skill, skillset, stack, tech stack, technology, expertise, strength, strongest, good/best at, specialise, specialize, speciality, specialty, specialism, toolbox, toolkit, competency, what/which tool/framework/tech", hints: "tech, tool, what she know/use, framework, technically" },
  career: { kind: "survey", label: "past jobs", button: "What is the work history?",
    asks: `career, work/employment/job history, work/professional experience/background, where/who did she work, where else, previous/past/former/prior/other job/employer/company/role/position, which/what/many company/employer, many job, last/past two/three/few/couple role/job, company/role/job did/have she, tenure,
      through/summarise/summarize/overview/summary/of her cv/resume/background/experience, what/which industry/sector/domain, job hopper, big tech, faang`, hints: "background, history, employer, jobs, track record, her/what/about experience, what did she do/done" },
  about: { kind: "survey", label: "a summary", over: "call fit", asks: "who is she, who this, overview, elevator pitch, bio, introduce, nutshell, tldr, tl dr, why should * him, why should i/we hire/interview him, why * hire/interview him, stand out, a/short/quick/brief/line/sentence summary",
    hints: "about him/herself, describe him/herself, summary, summarise, summarize, sum up, intro, pitch, what she do, her name/profile, what kind of engineer/developer, who she" },

  idiom: { kind: "chat", asks: "hiring manager/team/company, at moment, these days, any chance, by chance, in mind, on table, up to date, of course, to be honest, make sure, take look, quick question, my/our client" },
  greeting: { kind: "chat", reply: "Hello! Ask me about NAME's work, skills and projects.", hints: "hi, hello, hey, hiya, yo, howdy, greetings, good morning/afternoon/evening/day, how are you, help, what can you do/answer/tell, what can/should i ask, how this work, anyone there/here" },
  thanks: { kind: "chat", reply: "Thank you for coming by.", hints: "thanks, thank you, thx, ty, cheers, bye, goodbye, see you, appreciate, helpful, good/nice day/one" },
  assent: { kind: "chat", reply: "What else would you like to know?", hints: "ok, okay, cool, great, nice, perfect, awesome, interesting, got it, i see, sounds good, yes, no, sure, alright, fine, lol, wow, hmm" },
  bot: { kind: "chat", reply: "I am NAME's doorman: a program, not a person. Right now I only quote the profile and the code.",
    asks: "bot, chatbot, robot, chatgpt, are you ai/human/real/person/llm/claude/gpt, is this ai/human/real/automated, real person/human, who are you, who/what am i * talking/speaking/chatting, talking/speaking/chatting to/with ai/human/machine, what/which model are you", hints: "what are you, what is this" },
  more: { kind: "chat", hints: "more, elaborate, go on, detail, what else" },

  judgement: { kind: "frame", marks: "opinion, favourite, favorite, she think/feel about/of, about a time, degree of, her rate of, start company/business, from scratch, she report to, how she handle/deal/approach/cope/react/resolve" },
  record: { kind: "frame", marks: "experience with/in/of/as/working, did/have she work/done/use/built, did/have * ever" },
  experience: { kind: "frame", marks: "experience, exp, know, knowledge, familiar, familiarity, use, did * work/done, background, proficient, skilled, comfortable, exposure, expert, good/any with/at, hands on, ever, touch" },
  owner: { kind: "frame", marks: "she, her, herself" },
  past: { kind: "frame", marks: "did" },
  would: { kind: "frame", marks: "would, will, could, interested, ok, okay, happy, open, problem, issue, suit, acceptable, work for, doable, possible" },
  pointing: { kind: "frame", marks: "that, this, it, its, those" },
  there: { kind: "frame", marks: "she/do/work/stay/role/job/long/team/happen there, that job/role/company/place/one" },
  source: { kind: "frame", marks: "code, codebase, source, implement, implementation, function, class, file, module, method, logic, repo, repository, project, library, her/this * package/client/bot/api, cli, sdk" },
  meeting: { kind: "frame", marks: "about, discuss, regarding, book, him" },
  general: { kind: "frame", marks: "what is/s, explain, write me/a, how do/does/to/can, where is/are/does" },
  total: { kind: "frame", marks: "total, overall, altogether, career, experience, professionally, industry" },
  how: { kind: "frame", marks: "how, where, who, which, when, what" },
  why: { kind: "frame", marks: "why" },
  most: { kind: "frame", marks: "most" },
  denial: { kind: "frame", says: "not, no, none, nor, neither, zero experience, yet to, avoid, dislike, hate, unfamiliar, lack, rather than, instead of, want/like/hope/plan/keen/love/intend to learn/try/pick" },
  noDenial: { kind: "frame", says: "not only/just, with no, no downtime/code/loss" },
} satisfies Record<string, Meaning>;

export type Topic = keyof typeof TABLE;
export const VOCABULARY: Record<Topic, Meaning> = TABLE;

/** Words that are read as the first of their row. */
// biome-ignore format: one line
export const SAME = ["she he they candidate applicant owner", "her his him their them your", "herself himself themselves yourself", "did has had was were", "not never cannot", "year yr yrs"];

/** In a phrase, the first of a row stands for any of it. */
export const CLASSES = [
  "¤ € $ £ eur euro euros usd gbp chf cad aud inr sek pln dollars pounds",
  "monday tuesday wednesday thursday friday tomorrow afternoon morning",
  "english german french spanish dutch portuguese italian polish swedish danish norwegian finnish greek turkish mandarin cantonese chinese japanese korean thai hindi arabic hebrew russian ukrainian",
  `country uk usa eu eea europe america states united kingdom britain england scotland ireland canada mexico brazil argentina germany france spain portugal italy netherlands belgium switzerland austria poland czechia
    sweden norway denmark finland estonia romania greece turkey israel uae india singapore japan china korea australia zealand africa nigeria kenya asia emea california texas`,
  `city london manchester edinburgh glasgow bristol leeds cambridge birmingham dublin paris berlin munich hamburg frankfurt amsterdam rotterdam brussels zurich geneva vienna madrid barcelona lisbon porto milan rome stockholm copenhagen oslo
    helsinki warsaw prague york nyc francisco sf bay seattle austin boston chicago denver angeles atlanta toronto vancouver montreal sydney melbourne dubai bangalore bengaluru mumbai tokyo`,
];

// biome-ignore format: a list to a line
export const WORDS = {
  /** A phrase reaches across these. */
  glue: "a an the she her you is are am be been being do does did have s d ll re ve m any some ever really actually still also just currently most new san los",
  /** These ask for nothing. */
  filler: `what whats which who whom whose where wheres when why how hows i we me us my our it its this that these those there here one ones can could would will should shall may might must and or but if so as than then of in on at
    to for from by with without about into over per up out off not no please pls plz kindly tell show give let list explain describe say said see look find get got go going need want like wonder curious ask question able
    possible possibly maybe perhaps much many lot bit little very quite well all both each every other else anything something anywhere thing stuff kind sort type now current today already yet again too only even exactly
    roughly approximately around quick quickly brief briefly short main mainly mostly primary key top core best biggest greatest major general overall usually typically real actual specific relevant previous prior past
    professional professionally commercial production prod example info information provide share hold make take come put run set include involve mention regarding terms level year yr month week day time strong solid deep
    extensive engineer engineering developer dev development software technical person guy someone role job position company industry space area side field environment system app application responsibility responsible duty
    part whether willing happy open require required expect sorry btw also first doing u ur sound enough herself big large small check against walk through rundown down work done write written wrote built build ship code
    program idea sense mind fine good right way likely realistically ideally ideal currently presently rough far anyone somebody think suppose hope hoping after next last few couple two three four five really okay
    chance handle deal familiar been while during such similar etc hear learn understand confirm clarify senior staff principal mid`,
  /** Between these stands the thing that is asked about. */
  beforeThing: "in with at for of on about know use any done and or write leave left learn",
  afterThing: "experience exp background project skill knowledge industry sector developer dev engineer",
  afterObject: "a an the to about for on at in by with and or that if whether know when i we my our some please directly back up next this today monday",
  /** What a job is called, as against the employer. */
  title: `engineer developer programmer scientist manager lead head director architect analyst designer consultant intern researcher founder cto vp sre officer administrator specialist freelance freelancer contractor senior staff
    principal junior`,
  /** Common in questions in other languages. */
  foreign: `ist sie wie und der das ein eine mit ihre ihr welche wo kann sind nicht ich bei hat wann spricht elle il est quel quels quelle quelles les une avec vous ses ou chez que qui bonjour el ella es cual cuanto cuantos cuantas
    tiene donde como una sus habla hola ele ela qual tem onde voce che sono quali dove ciao zij hij het een heeft waar wat hoe czy jest jakie gdzie hon och har vad hallo`,
};
