// What the page asks without writing: previews, the picker's Kaps and the catalogue. Each gives what is known now,
// and the page is redrawn when more arrives.

const AGAIN_MS = 1500;
const TYPING_MS = 150;

export function lookups(scorer, position, redraw) {
  let previewed = {};
  let search = { offers: [] };
  const pickers = new Map();

  async function fetchOffers(seat, tube) {
    const picker = { tube, offers: pickers.get(seat)?.offers, pending: true };
    pickers.set(seat, picker);
    const { answer } = await scorer().ask({ ask: "offers", seat, ...position() });
    picker.pending = false;
    if (pickers.get(seat) !== picker) return;
    const before = JSON.stringify(picker.offers);
    // Without an answer Kaps can still be entered by their points, and the next screen asks again.
    picker.offers = answer?.offers ?? picker.offers ?? [];
    if (!answer) picker.tube = null;
    if (JSON.stringify(picker.offers) !== before) redraw();
  }

  async function fetchMatches(mine) {
    mine.offers = await scorer().search(mine.text);
    if (search === mine && mine.offers.length) redraw();
  }

  return {
    preview(move) {
      const body = { ask: "preview", move, ...position() };
      const key = JSON.stringify(body);
      if (previewed.key === key) return previewed.result;
      // The old sums stay, dimmed, until the new ones come, so that the buttons under them do not jump.
      const arithmetic = previewed.version === body.version ? previewed.result.arithmetic : undefined;
      const mine = (previewed = { key, version: body.version, result: { pending: true, arithmetic } });
      const run = async () => {
        const { answer, refusal, trouble } = await scorer().ask(body);
        if (previewed !== mine) return;
        mine.result = answer ?? (refusal ? { refused: "6.1", sentence: refusal.message } : { trouble });
        if (trouble) setTimeout(() => previewed === mine && run(), AGAIN_MS);
        redraw();
      };
      run();
      return mine.result;
    },
    offers: (seat) => pickers.get(seat)?.offers,
    /** A tube is fetched when it changes, so it is ready before its owner's next turn, and again for their slam. */
    refreshOffers({ scene, prompt, coach }, all = false) {
      if (!prompt) return;
      scene.seats.forEach(({ unslammed }, seat) => {
        if (coach && seat !== coach.seat) return;
        const toSlam = prompt.slam && prompt.seat === seat && !coach;
        if (unslammed && (all || toSlam || pickers.get(seat)?.tube !== unslammed)) fetchOffers(seat, unslammed);
      });
    },
    /** Finds a Kap that has been corrected meanwhile, and whether this device may still score. */
    checkOffers: (seat) => pickers.get(seat)?.pending || fetchOffers(seat, pickers.get(seat)?.tube),
    searched(text) {
      if (text !== search.text) {
        const mine = (search = { text, offers: [] });
        if (text) setTimeout(() => search === mine && fetchMatches(mine), scorer().isLocal ? 0 : TYPING_MS);
      }
      return search.offers;
    },
  };
}
