"""The article for the words that begin like this.

The longest beginning counts, and a dot ends a word.
benchmarks/articles.py derives it from Carnegie Mellon University's Pronouncing Dictionary.
"""

WITH_A = """
aaa eu ew herbalif herbar hones. honesto honol iano mho mt. nga ngh nguy once one. onec onen ones
onet onex oneye oua oui sbar ssa suva u. ua ub udal udy ueber ued uek uen uf ugan ugolin. ugr ui uk
ul. ula ulee uli ullen ully ulu uly uma. umas ume unab unani uneo unes uni unimat unime unoca unoso
unum ura ure uri url uro uru ury us ut uv uw uys
"""
WITH_AN = """
a cabok e eu. eule eure. euri ewor f. fb fc fd fm fn ftp h. hb hc heir henrique. herb. herba
herbicides herbs. hf hg hiaa. hipo hiv. homag hones hono hour hp hr. hsb ht i l. lapd. lc llc lp ls
lti m. mba mcor md mg mh mit. mme mp mri mt n. naac nb nd nf ng nk nm np nt nv nyp o r. rc rn rp rs
rt rz s. sb scs. sd sms sos. sql ss std suu suv u ubb ubu uff ukm ulaa ulat ulian ulib ulic ulim
unaba unabl unabr unident unim unin uniss urang uren ures us. ush usr usse usti utg uthe. utk utl
utm uts utt utz x. xb xers xm xs xt yb yd yg yl yn yp yq ys yt yv yz
"""
