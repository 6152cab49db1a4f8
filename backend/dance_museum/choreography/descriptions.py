"""What the museum says about each dance of the demo collection. The texts are model-labelled."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Description:
    name: str
    #: By BCP 47 language tag.
    other_names: dict[str, str]
    country: str
    region: str
    first_known: str
    formation: str
    #: The name of the step that the studies show.
    step: str
    description: str
    history: str
    music: str


DANCES = {
    "waltz": Description(
        name="Waltz",
        other_names={"de": "Walzer", "fr": "Valse", "ru": "Вальс", "el": "Βαλς"},
        country="Austria",
        region="Vienna",
        first_known="late 18th century",
        formation="couple",
        step="box step",
        description="A gliding dance for two in a close hold. In the box step the feet go forward, side, together, "
        "then back, side, together, while the body sinks on the first count and rises through the other two.",
        history="The waltz grew from the turning country dances of Austria and southern Germany and became the "
        "fashion in Vienna's ballrooms. Its embrace was thought scandalous at first. The slow waltz and its box step "
        "came much later than the fast Viennese form.",
        music="Three beats to the bar, with the weight on the first. The slow waltz goes at about 90 beats a minute, "
        "and the Viennese at about twice that.",
    ),
    "polka": Description(
        name="Polka",
        other_names={"ru": "Полька", "es": "Polca", "ja": "ポルカ"},
        country="Czechia",
        region="Bohemia",
        first_known="1830s",
        formation="couple",
        step="step and hop",
        description="A springing dance that travels round the room. Each bar holds a step, a close, another step and "
        "a small hop, and the next bar starts on the other foot.",
        history="The polka appeared in Bohemia and reached Paris in 1840. Within a few years it was a craze across "
        "Europe and the Americas, where it settled into many local folk traditions.",
        music="A brisk two beats to the bar. Brass bands and accordions often play it, over an oom-pah bass.",
    ),
    "salsa": Description(
        name="Salsa",
        other_names={"ru": "Сальса", "el": "Σάλσα", "ja": "サルサ"},
        country="United States",
        region="New York",
        first_known="1960s",
        formation="couple",
        step="basic step",
        description="Three steps and a pause, first rocking forward and then back. The steps are small, and the hips "
        "swing as the weight settles on each leg.",
        history="Salsa took shape among Puerto Rican and Cuban communities in New York, out of Cuban son, mambo and "
        "cha-cha-chá. Cuba, Cali and Los Angeles each have a style of their own.",
        music="Four beats to the bar, organized by the two-bar clave rhythm. Congas, timbales, piano, bass and horns "
        "make up a typical band.",
    ),
    "cha-cha": Description(
        name="Cha-cha-cha",
        other_names={"es": "Chachachá", "ru": "Ча-ча-ча", "zh": "恰恰舞"},
        country="Cuba",
        region="Havana",
        first_known="1950s",
        formation="couple",
        step="side basic",
        description="A rock step followed by three quick steps to the side. The feet stay close to the floor while "
        "the hips mark every change of weight.",
        history="It arose in Havana's dance halls from the danzón and the mambo, to music associated with the "
        "violinist Enrique Jorrín. The name is said to imitate the shuffle of the dancers' feet.",
        music="Four beats to the bar at about 120 a minute. It was first played by charanga bands of flute, violins, "
        "piano, bass, timbales and güiro.",
    ),
    "samba": Description(
        name="Samba",
        other_names={"ru": "Самба", "ja": "サンバ", "ar": "سامبا"},
        country="Brazil",
        region="Rio de Janeiro",
        first_known="early 20th century",
        formation="couple",
        step="whisk",
        description="A dance with a constant bounce in the knees. In the whisk, a step of ballroom samba, one foot "
        "goes to the side and the other tucks behind it for an instant.",
        history="Samba has Afro-Brazilian roots in the circle dances of Bahia, and took its urban form in Rio de "
        "Janeiro. The ballroom version developed abroad and differs widely from the solo samba of Carnival.",
        music="Two syncopated beats to the bar. The deep surdo drum stresses the second, under tamborim, pandeiro "
        "and cavaquinho.",
    ),
    "charleston": Description(
        name="Charleston",
        other_names={"ru": "Чарльстон", "el": "Τσάρλεστον", "ja": "チャールストン"},
        country="United States",
        region="South Carolina",
        first_known="1920s",
        formation="solo",
        step="basic step with a kick",
        description="Step, kick forward, step, touch behind. The feet swivel in and out on their balls, and the arms "
        "swing against the legs.",
        history="An African American dance, named after the city in South Carolina. The Broadway show Runnin' Wild "
        "made it a craze in 1923, and it later fed into the Lindy Hop.",
        music="Fast early jazz in four. Its signature rhythm accents the first beat and the half beat after the "
        "second.",
    ),
    "twist": Description(
        name="Twist",
        other_names={"ru": "Твист", "ja": "ツイスト", "zh": "扭扭舞"},
        country="United States",
        region="Philadelphia",
        first_known="1960",
        formation="solo",
        step="basic swivel",
        description="Hips and feet swivel one way while the arms swing the other. The dancer hardly travels, but "
        "shifts from leg to leg and sinks towards the floor.",
        history="It swept the world after Chubby Checker's 1960 recording of Hank Ballard's song The Twist, helped by "
        "television from Philadelphia. It did much to make dancing without touching a partner usual.",
        music="Rock and roll in four, with a strong backbeat. Many twist songs follow the twelve-bar blues.",
    ),
    "grapevine": Description(
        name="Country line dance",
        other_names={"es": "Baile en línea", "fr": "Danse en ligne", "zh": "排舞"},
        country="United States",
        region="",
        first_known="1970s",
        formation="line",
        step="grapevine",
        description="Rows of dancers do the same steps without touching. The grapevine goes side, behind, side, "
        "touch, and then back the other way.",
        history="Line dances spread with disco and were taken up in country and western clubs, where they boomed in "
        "the early 1990s. The grapevine is much older, and is found in many folk dances.",
        music="Country or pop songs with a steady four beats to the bar. Steps are counted in eights.",
    ),
    "kalamatianos": Description(
        name="Kalamatianos",
        other_names={"el": "Καλαματιανός"},
        country="Greece",
        region="Peloponnese",
        first_known="19th century",
        formation="circle",
        step="twelve steps",
        description="Dancers join hands at shoulder height in an open circle that moves anticlockwise. Of its twelve "
        "steps, the first travel and the last rock almost on the spot.",
        history="It belongs to the syrtos family of chain dances and bears the name of Kalamata. It is danced at "
        "weddings and festivals throughout Greece and Cyprus.",
        music="Seven quavers to the bar, grouped three, two, two, and felt as slow, quick, quick. Clarinet, violin "
        "and lute often play it.",
    ),
    "dabke": Description(
        name="Dabke",
        other_names={"ar": "دبكة", "fr": "Dabké"},
        country="Lebanon",
        region="Levant",
        first_known="19th century or earlier",
        formation="line",
        step="six-count step",
        description="A line of dancers, linked by hands or shoulders, moves to the right. The left foot crosses "
        "twice, then kicks and stamps.",
        history="Dabke is a village dance shared by Lebanon, Palestine, Syria and Jordan, and its age is not known. "
        "It is a fixture of weddings, and was brought to the stage by folk troupes in the twentieth century.",
        music="A large drum, the tabl, gives a heavy beat. Over it go sung verses and the mijwiz, a double reed pipe.",
    ),
}
