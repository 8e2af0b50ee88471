"""Reworded statements whose decoys share more of their words than their source does.

The gold files have hardly any such cases. These are invented and model-written. In each block the
first line is the statement, the second its source, and the rest are decoys.
"""

_SEEN = """
The firm is laying off a tenth of its staff.
One in ten employees will lose their jobs, the company announced.
The firm is laying new cable for its staff car park.
A tenth of the firm's shares changed hands on Friday.
Staff at the firm get the day off on its anniversary.

Doctors could not save the injured climber.
The mountaineer died in hospital despite hours of emergency surgery.
The climber had been saving for years to join the expedition.
Two doctors were injured in a separate road accident.
Doctors advise every climber to carry a radio.

The bridge will stay shut until repairs are finished.
No traffic may use the river crossing before engineers have fixed it.
The bridge club finished its season last night.
Repairs to the town hall roof are finished.
Shops by the bridge stay open until nine.

Thieves took priceless paintings from the gallery overnight.
Burglars broke into the art museum after dark and stole several masterpieces.
The gallery hangs its paintings in order of date.
Visitors to the gallery can stay overnight at a nearby inn.
The curator took questions on why the gallery is priceless to the town.

Food has become much more expensive this year.
Grocery prices have soared over the past twelve months.
The food festival has become a highlight of the year.
Parking is more expensive near the food market.
Much of this year's food show was held outdoors.

The senator will not seek another term.
The veteran lawmaker said she plans to retire rather than run for re-election.
The senator used another term for the policy.
Students will seek a meeting with the senator next term.
Another senator asked for the report to be read aloud.

Attackers tricked employees into giving away their passwords.
The hackers used phishing emails to harvest staff login credentials.
Employees must choose passwords of twelve characters.
The company is giving away tickets to its employees.
The team's attackers tricked the goalkeeper twice.

The malware locks files and demands payment.
Once running, the ransomware encrypts documents and asks the victim for bitcoin.
The payment files are stored on a separate server.
The union demands payment for fitting new locks.
The malware report is filed each quarter.

Thousands of homes were left in the dark by the storm.
The hurricane knocked out electricity to 40,000 households.
Thousands of people left reviews of the film Dark Storm.
New homes were built on the left bank.
The storm drains near the homes are painted dark green.

Villagers were told to leave as the blaze approached.
Authorities ordered residents to evacuate ahead of the advancing wildfire.
Villagers were told about the new parental leave scheme.
A reporter approached villagers for their views on the harvest.
The villagers' horse, Blaze, won at the county show.

The two countries agreed to stop fighting.
Both governments signed a ceasefire on Tuesday.
The two countries share a long tradition of bull fighting.
The bus will stop in two countries on its way south.
The coaches agreed that both countries had played well.

The drug did no better than a dummy pill.
In the trial, the medicine failed to outperform placebo.
The drug is sold as a pill or a syrup.
Nurses train on a dummy to get better at injections.
A better label for the pill is being designed.

The airline has gone bust.
The carrier filed for bankruptcy and grounded all its flights.
A bust of the airline's founder stands in the lobby.
The airline has gone over to paper cups.
The airline has a new logo.

Fewer babies are being born than ever before.
The birth rate has fallen to a record low.
Babies born in winter need warmer clothes.
Fewer tourists than ever came by train.
More babies than ever are being taken to swimming lessons.

The judge threw out the case for lack of proof.
The court dismissed the lawsuit, citing insufficient evidence.
The judge carried her papers in a waterproof case.
The judge threw a party for her clerks.
A lack of seats kept students from watching the judge.

The coach was sacked after a string of defeats.
The club fired its manager following six straight losses.
The coach carrying the string quartet arrived late.
The coach once wrote a book on famous naval defeats.
Rome was sacked after a long siege, the coach told his pupils.

Tap water is unsafe to drink in the eastern districts.
People on the east side should boil their supply because it is contaminated.
The eastern districts host a tap dance and drink festival.
Water sports are popular in the eastern districts.
An unsafe wall was pulled down in the eastern districts.

The probe touched down safely on the red planet.
The spacecraft made a successful landing on Mars.
The fraud probe touched on the Red Planet restaurant chain.
The probe was painted red before being safely packed.
Down the hall, a model of the planet is safely behind glass.

Teachers walked out over pay.
School staff went on strike to demand higher salaries.
Teachers walked the children over to the library.
Parents can pay teachers for the trip online.
The teachers handed out prizes.

The glacier is shrinking faster than expected.
The ice sheet is melting more quickly than scientists had predicted.
The glacier tour bus is faster than the ferry.
Visitors to the glacier are expected to wear boots.
The queue for the glacier cafe was shrinking by noon.

Officers caught the suspect at the frontier.
Police arrested the wanted man as he tried to cross the border.
Officers suspect that the Frontier Hotel needs a new licence.
Two officers caught a cold during training.
Retired officers caught trout near the frontier.

The flaw lets outsiders take over the server.
The vulnerability allows remote attackers to gain full control of the machine.
The server lets staff take notes over the network.
The only flaw in the plan is the cost of the server.
Outsiders may take a tour of the server room.

Nobody was hurt when the train left the tracks.
There were no injuries in the derailment.
The train left on time, and nobody complained.
Higher fares have hurt train sales.
The band left two tracks off the album Night Train.

The central bank made borrowing dearer.
Policymakers raised interest rates by half a point.
The central library made borrowing books easier.
The bank made its central hall into a cafe.
The central bank made a film about its history.

Rescuers pulled a child alive from the ruins.
Emergency crews found a young girl who had survived under the collapsed building.
A child pulled a toy cart around the Roman ruins.
Rescuers keep the tradition of the summer parade alive.
The rescuers pulled their van into the car park.

The singer called off her tour because she is unwell.
The pop star cancelled her remaining concerts owing to illness.
The singer called her mother from the tour bus.
The singer kicked off a tour of her old school.
The tour is called Singer because of its sponsor.

Crops have withered for want of rain.
A long drought has destroyed the harvest.
Farmers want new names for their crops.
Rain delayed a lecture on the history of crops.
Interest in the rain gauge contest has withered.

The carmaker is taking back vehicles with faulty brakes.
The manufacturer recalled 80,000 sedans that may fail to stop.
The carmaker is taking orders for vehicles in three new colours.
The carmaker put the brakes on plans for a museum.
A faulty lift kept the carmaker's guests at the back door.

The mayor admitted taking bribes.
The city's leader pleaded guilty to corruption charges.
The mayor was admitted to the golf club.
The mayor is taking questions on Monday.
The mayor admitted that taking the bus is quicker.

Shelters have run out of beds.
Every evacuation centre is now full and is turning people away.
The charity run starts by the bus shelters.
Flower beds were laid out beside the shelters.
The shelters are run by volunteers from out of town.
"""

_UNSEEN = """
The harbour will be closed to shipping for a week.
No vessels may enter or leave the port for seven days.
The harbour cafe will be closed for a week while it is painted.
Shipping costs for harbour gift shop orders will be waived this week.
A week of concerts will be held by the harbour.
The shipping forecast is read out in the harbour office.

Hospitals are struggling to cope with the number of patients.
Emergency wards are overwhelmed by the influx of sick people.
The number on the hospitals' leaflet for patients has been reprinted.
Patients at two hospitals entered a poetry contest.
A struggling painter gave a number of works to local hospitals.
Hospitals ask patients to park in lot number four.

The company's chief executive has stepped down.
The head of the firm resigned on Monday.
The company's chief executive stepped onto the stage to open the fair.
An executive lounge has opened down the hall from the company's gym.
The fire chief visited the company's warehouse.

Scientists found signs of water on the moon.
Researchers detected traces of ice in lunar craters.
Scientists found the signs to the water park confusing.
The Blue Moon pub serves water to thirsty scientists.
New signs on the campus were found to have spelling errors.

Many people lost their homes in the earthquake.
The tremor left thousands of families without shelter.
Many people lost their tickets to the film Earthquake.
People in care homes heard a talk on the history of earthquake science.
Many lost cats find their way back to their homes.

The government plans to raise taxes on the rich.
Ministers intend to make the wealthiest households pay more to the treasury.
The government plans to raise a flag on the new building.
The rich history of taxes is the subject of a museum show.
Plans to raise the bridge were sent to the government.

Unemployment dropped last month.
The jobless rate fell in March as more people found work.
A courier dropped a parcel at the unemployment office last month.
The singer dropped a new album last month.
Temperatures dropped sharply last month.

The intruders stole customer records.
Hackers exfiltrated a database of clients' personal details.
A customer stole the show at the records fair.
The band The Intruders sold its records to a loyal customer.
Customer service set new records for politeness.

The wildfire is now under control.
Firefighters have fully contained the blaze.
The game Wildfire now has a new control scheme.
Traffic control is now under the city's transport office.
Rumours spread like wildfire under the old management.

The vaccine caused few side effects.
Adverse reactions to the jab were rare and mild.
The film's special effects caused a few laughs on the side.
A few vaccine posters hang on the side of the clinic.
The vaccine centre caused a few parking changes on the east side.

The team won the championship for the first time.
The club lifted its maiden league title on Sunday.
The team arrived on time for the first meeting about championship tickets.
For the first time, the championship will have a catering team.
The design team won praise for the championship poster.

Flights were cancelled because of heavy snow.
Airlines grounded hundreds of planes as a blizzard hit the airport.
The heavy metal band Snow cancelled an interview.
She carried heavy boxes up three flights of stairs because the lift was broken.
The Snow White play was cancelled because of low ticket sales.

The river burst its banks and flooded the town.
Overflowing water submerged streets and houses after days of rain.
Banks in the town were flooded with loan applications.
The town's River Choir burst into song.
Two banks have branches on River Street in the town.

The jury found him not guilty.
The defendant was acquitted after a two-week trial.
The festival jury found him a seat near the stage.
He felt guilty that the jury room had not been cleaned.
A guard found him outside the jury assembly hall.

Regulators fined the bank for misleading customers.
The watchdog ordered the lender to pay a penalty for deceiving its clients.
The bank gave its customers calendars.
Customers were fined for parking outside the bank.
Regulators for gas bottles are sold to customers near the river bank.

The species is close to dying out.
Fewer than fifty of the animals remain, putting them on the brink of extinction.
The species of tree close to the gate is an oak.
The custom of wearing hats is dying out.
A book about the species comes out close to Christmas.

Negotiations between the union and management broke down.
Talks with workers' representatives collapsed without a deal.
The lift between the union office and the management floor broke down.
The student union runs a course on management and negotiations.
Management broke ground on a car park down Union Street.

An update that fixes the bug is available.
The vendor has released a patch for the software flaw.
An update on the bug exhibition at the zoo is available.
A man who fixes bicycles is available on Saturdays.
The stomach bug update is pinned to the school door.

The factory polluted the lake for years.
The plant dumped toxic chemicals into the water for more than a decade.
The factory held its summer picnic by the lake for years.
The Lake family ran a toy factory for years.
For years, a painting of the lake hung in the factory.

House prices are falling across the country.
Property values have declined nationwide.
Leaves are falling on the country house across the road.
Ticket prices at the opera house vary across the season.
The country music house band is falling apart.
"""

# The weights of `fused` are fitted on the first group and measured on the second.
FITTED, NOT_FITTED = (
    [block.splitlines() for block in text.strip().split("\n\n")] for text in (_SEEN, _UNSEEN)
)
