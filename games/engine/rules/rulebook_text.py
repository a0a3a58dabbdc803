"""The wording of the rules. `#` starts a section and `##` a rule, numbered in order, so add new ones at the end.

Each line is one point, and a dagger starts those that are our reading. `rulebook.py` turns this into data.
"""

TEXT = """
# Setting up
## Players and tubes
A game is for two, three or four. Toss a Slammer to see who starts, and list the players in the order that they play.
Everyone brings a Game Tube of the same size, 500 Kaps at the largest.
† The smallest tube is ten Kaps.
## Kaps
There are two kinds of Kap, characters and Action Kaps, and both show Attack points and Defense points.
† Either number can be anything from 0 to 99.
Some Action Kaps also have a statement printed on them.
Mark your Kaps: those from your tube stay yours all game, wherever they end up.
A Kap is never in two places, or in none: it is unslammed, in play, lined up, stacked, banked or trashed.
## Flipping, and the Basestack
† Kaps are stacked face up, so one that comes down on its face has flipped.
Nobody records the order of a tube. A Kap counts as unslammed until it first flips, and only then is it given an id.
Your Basestack is made of ten unslammed Kaps.
† Once you have fewer than ten, it is whatever you have left.

# A turn
On your turn you attack if you want to, slam your Basestack, build with what flipped, and then end the turn.
The next player who is still in the game follows.
## The slam
A slam can flip any part of your Basestack, all of it, or nothing.
† While you have unslammed Kaps you cannot skip your slam, and once you have none you no longer slam.
Any series of attacks has to be closed before you slam.
## Chilling the Stack
Flip ten Kaps at once and you have Chilled the Stack. If that was your first slam of the turn, you get a second.
† Fewer than ten is never a Chill, even if it empties your Basestack.
† The extra slam is optional, and you can build before you take it.
A league can let every Chill earn a further slam.
## Ending the turn
† Before you end the turn, place every Kap that you flipped.
A series that is still open has to be closed too.

# Building
## When to build
You build on your own turn, once you have slammed.
† If your tube is used up, you can build at any time in your turn outside a series.
## The Enforcement Line
Kaps that you have just flipped can join your Enforcement Line. It has room for ten.
## Armorystacks
Kaps that you have just flipped, and Kaps in your Line, can go on top of one of your Armorystacks.
The sixth Kap fills a stack, and there is no room for a seventh.
A stacked Kap stays put until its stack goes into battle or the Mercenary Rule moves it.
## How many stacks
Your stacks are numbered, and you start a new one by using a free number.
You are allowed four stacks, and one more for every filled one.
† Only stacks that are filled at this moment count.
† With four unfilled, then, you cannot start another, not even by putting down six Kaps together.

# Attacks
† Attacks come in a series: one Battlestack after another, between the player whose turn it is and a single opponent.
## Opening a series
Your first attack on an opponent opens a series. It has to come before you slam your Basestack or build.
† Only one series is open at a time, and you get one with each opponent in a turn.
## Attacking again, and attacking back
Between Battlestacks, you can attack that opponent once more.
† They can attack you as well, unless the league has turned counter-attacks off.
In each Battlestack the attacker is the one who declared it, and the other is the defender.
## Stacks and board
Attacker and defender each pick a filled Armorystack of their own.
The attacker can choose to fight on one of their Bonus Battleboards.
If not, the fight is on their Base Battleboard, which is never at risk.
## Making the Battlestack
Any leftovers from earlier in the series go at the bottom.
On top of them go the two Armorystacks, a Kap from each in turn, working up from their lowest Kaps.
† The attacker's Kap is the first of each pair.
The Kaps are shuffled back into a stack after every slam, so the record keeps no order.
## Closing a series
When a Battlestack is over and neither player wants another, the series closes.
† The player whose turn it is gets the first chance to attack again, and the close is recorded in their name.
The attacker of the last Battlestack puts the leftovers in their Winner's Circle.
† But if everyone still playing has an empty tube and just one of the two has a filled stack, that one takes them.
Where the league scores only enemy Kaps, a player who takes leftovers, for any reason, trashes those that they own.

# A Battlestack
## Whose slam
The attacker slams first. A slam can turn over any of the unflipped Kaps, whoever owns them.
† After that the players alternate.
A league can instead let you go on slamming as long as you flip something.
† Even then, the slam changes hands whenever two Kaps or fewer remain unflipped.
## What comes next
A flipped Kap waits for a confrontation.
† While each side has a Kap waiting, they have to confront: nobody slams, and the Battlestack does not end.
Failing that, the Battlestack is over if every Kap has flipped.
† It is also over if either side has run out, with nothing unflipped and nothing waiting.
And it is over after the fourth slam at a stack of one or two Kaps.
† What counts is the size of the stack as it is slammed, and flipping one of the two does not reset the count.
In any other case, the next slam follows.
## When it is over
† Each player now banks the Kaps that they conquered in their Winner's Circle.
An attacker who conquered fewer Kaps than the defender loses the Bonus Battleboard that they fought on.
Whatever is still unflipped, waiting or tied is left over for the series, and no leftover changes its owner.

# A confrontation
## Sending Kaps
† Each player picks at least one of their waiting Kaps to fight. A league can limit that to one a side.
† Whoever slammed last shows their Kaps and extras first. The other then replies, and both choices are final.
## The totals
The attacker adds up the Attack points of the Kaps that they sent, and the defender the Defense points of theirs.
An Action Kap that is sent counts like any other.
Whoever made the latest slam adds 1.
† That point is automatic, and counts in each confrontation until the next slam.
In one confrontation of a Battlestack, the attacker can add the points of the Bonus Battleboard that it is fought on.
In one confrontation of a Battlestack, of their own choosing, the defender can add 1.
Either side can play an Action Kap from their own Line, adding its Attack if attacking and its Defense if defending.
† A side plays one at most in a confrontation, and it is trashed afterwards.
Either side can add the bonus of a Grand Slammer, paying two Attack points for each point of it.
† A side can do that once in a Battlestack, or once in each confrontation if the league prefers.
## Statements
† The players agree what a statement means, and the record keeps what they agreed.
† It can raise or lower either total, even below zero, or it can hand one side the win.
A statement counts only if its Kap was sent into this confrontation or played in it from a Line, and only once.
No more than one statement can hand out the win.
Using a Kap's statement means giving up its points.
## Winning
The side with more points wins, if no statement has settled it.
† The winner conquers every Kap that was sent, their own included.
Where the league scores only enemy Kaps, the winner conquers the loser's and trashes their own.
† A conquered Kap's fighting is over.
## Ties
† Level totals have no winner. The Kaps sent are tied, and sit out the rest of this Battlestack.
A league can give ties to the defender instead.

# Paying, and Bonus Battleboards
## Paying
You pay by trashing Kaps from your Enforcement Line, and their Attack points have to reach the cost.
† You can overpay by any amount, but you get nothing back.
† An Action Kap that you are playing cannot be part of the payment.
## Buying a Bonus Battleboard
A Bonus Battleboard costs ten Attack points, and you can have up to two in play.
† You can buy one at any time in your turn except during a Battlestack. Buying does not count as building.
Each of your boards has its own id, which another player is free to use too. A board that you lose never returns.

# The Mercenary Rule
## Declaring it
With eight filled Armorystacks or more, you can force an opponent to fight. A league can set a lower number.
† Declare it on your own turn, whenever you could attack that opponent if they had a filled stack, once in a series.
If no series is open, the declaration opens one.
## Regrouping
The opponent pools their unfilled Armorystacks with up to five Kaps from their Line.
From that pool they have to make as many filled stacks as it allows: its size divided by six, rounded down.
† Which Kaps to use is up to them, and the rest are left where they are.
Emptying a stack frees its number, and the new stacks take any numbers that are free.
† You cannot declare against an opponent who would be left without a filled stack even so.
## Fighting it out
† For the rest of the series the opponent only defends, and it stays open until one of you is out of filled stacks.

# The end
## Playing it out
† The game is over once everyone still in it has passed, one straight after another.
† To pass is to end your turn having made no other move in it, which takes an empty tube, since the slam is compulsory.
## Time
† A referee, or a clock that the players agreed on, can call time at any moment, once in a game.
† The round is then finished: the game ends when play would go back to the first player still in it.
† That holds whether the last turn is ended or conceded. The call is nobody's move, so it does not spoil a pass.
## Conceding
† You can concede at any moment while you are still in the game.
† If you are in a series, its Battlestack ends as it stands, the series closes, and your opponent takes the leftovers.
† Your Line, Armorystacks and unplaced Kaps are trashed. You keep your Winner's Circle and what is in your tube.
† If it was your turn, the next player's begins. Passes made before the concession no longer count towards the end.
† A concession that leaves a single player ends the game.
## King of Kaps
When the game is over, everything in Lines and Armorystacks, and any Kap still unplaced, is trashed.
The biggest Winner's Circle makes its owner King of Kaps.
† Players with equal Circles share a rank, and the next rank is skipped: first, first, third.
† Anyone who conceded comes after those who stayed, and the earlier the concession, the lower the rank.
## After the end
Once the game is over, only a referee's penalty, forfeit or awarded score can be added to it.
## Finishing with the score alone
† If the recording has fallen behind, the game can be ended at any moment with each player's final Winner's Circle.
† The scores cannot add up to more Kaps than the game has. They rank the players as Winner's Circles do.
† The moves so far are kept. A Battlestack under way is dropped, and counts for neither side.

# The referee's moves
† The leaflet has no referee. These moves let a league put a game right, and they show in its record like any other.
## Penalty
† The referee can trash Kaps from a player's Winner's Circle, the latest banked first, up to all that it holds.
† A penalty after the end ranks the game again.
## Forfeit
† The referee can put a player out of the game. It works as a concession does, but ranks them below everyone else.
† A player who has conceded can still forfeit, unless they are already last. After the end, it ranks the game again.
## Setting the table
† When the record and the real table have drifted apart, the referee can say in one move where Kaps really are.
† Kaps that flipped unrecorded can be added, as far as their owner's tube allows, and boards can be listed afresh.
† Every added Kap and every Kap in play needs a place. Any other Kap that is not mentioned stays where it is.
† Only its owner's Line, Armorystacks or tube can take a Kap, and the limits on Lines, stacks and boards still hold.
† Any series is dropped, and a new turn starts for the player that the referee names, before or after their slam.
## Awarding a score
† The referee can end a game with the score alone, as a scorekeeper can. After the end, it ranks the game again.
"""
