# %% [markdown]
# # Fast nearest neighbours
#
# *How can an exact search skip most of the work?*
#
# !!! goals "In about 30 minutes you will"
#     - use a lower bound to skip images that cannot be the nearest;
#     - shorten images with principal component analysis (PCA);
#     - see what an approximate search gains and loses.
#
# This lesson is an optional extra. In [lesson 3](03_nearest_neighbour.py) we measured the
# distance from a query to every training image. That is called **brute force**. The
# library finds the same neighbours, but it measures very few of the distances.
#
# The idea is: **if a quick calculation proves that an image is too far away, we do not
# need its exact distance.**

# %%
import numpy as np

from pixlearn import load_course_data, pairwise_distances
from pixlearn.plots import search  # draws the figures

data = load_course_data()
train, validation = data.split(train=4000, validation=300)
queries = validation.images

# %% [markdown]
# ## A lower bound on the distance
#
# A **lower bound** is a number that is never larger than the true distance. Here is a
# simple one. Add up all the values of each image, and subtract one total from the other.
#
# !!! slide "The gap between the totals is a lower bound"

# %% alt="Two subtractions of 2 by 2 grey images. The query minus a darker image leaves four positive differences: the L1 distance and the lower bound are both 280. The query minus its mirror image leaves differences of both signs: the L1 distance is 320 and the lower bound is 0." caption="The gap between the totals is never larger than the L1 distance."
tiny = np.array([[40, 160], [120, 80]])
darker = np.array([[10, 50], [40, 20]])
mirrored = np.fliplr(tiny)
search.bound_by_hand(tiny, {"Darker": darker, "Mirrored": mirrored})

# %% [markdown]
# In the top row, the totals are 400 and 120, so the L1 distance is at least 280. In the
# bottom row, the positive and negative differences cancel. The bound is 0, which is true
# but useless. Cancelling can only make a sum smaller, so for any images $x$ and $z$,
#
# !!! slide "Differences that cancel can only make the sum smaller"
#
# $$
# \Bigl|\sum_d x_d - \sum_d z_d\Bigr| \;\le\; \sum_d |x_d - z_d|
# $$
#
# We compute each image's total only once. After that, a bound costs one subtraction, and
# a distance costs 3,072.
#
# ## Block sums give a better bound
#
# Cut each colour channel into small blocks, and add up each block. The inequality holds
# for every block. So **the L1 distance between the block sums is a lower bound on the L1
# distance between the images.**
#
# In the code, `reshape` splits the 32 rows into `blocks` groups of `side` rows. It does
# the same for the columns. Then we sum over the two axes of length `side`.


# %%
def block_sums(images, side):
    blocks = 32 // side
    cut = images.reshape(len(images), blocks, side, blocks, side, 3)
    sums = cut.sum(axis=(2, 4), dtype=np.int32)
    return sums.reshape(len(images), -1)


query_sums = block_sums(queries, side=4)
train_sums = block_sums(train.images, side=4)
print("Numbers per image:", train_sums.shape[1])

# %% [markdown]
# !!! slide "A few block sums keep most of the distance"

# %% alt="Two images, each shown four times: as pixels, then in blocks of 4, 8 and 32 pixels a side, ending as one flat colour. Under each pair is the number of values, which falls from 3,072 to 3, and the lower bound as a share of the true distance, which falls more slowly." caption="Block sums are a copy of an image with less detail. The bound is given as a share of the true distance between these two images."
pair = np.stack([queries[0], train.images[0]])
search.coarser_bounds(pair, block_sums, [1, 4, 8, 32])

# %% [markdown]
# The function `pairwise_distances` gives the distance for every pair. We use it for the
# bounds, and also for the true distances, to check them.

# %%
bounds = pairwise_distances(query_sums, train_sums, "l1")
distances = pairwise_distances(queries, train.images, "l1")

assert np.all(bounds <= distances)
l1_share = np.median(bounds / distances)
print(f"A typical bound is {l1_share:.0%} of its distance")

# %% [markdown]
# On CIFAR-10, a typical bound is 90%<!-- = l1_share --> of the true distance, from 16
# times fewer numbers. This works because nearby pixels are similar. The differences
# inside a block usually have the same sign, so few of them cancel.
#
# ## Skip the images that cannot win
#
# Visit the training images in order of their bounds, lowest first. Measure each one, and
# remember the best distance. Stop when a bound is larger than the best distance.
#
# !!! slide "Stop when the bound is larger than the best distance"
#
# | Image | Lower bound | Distance | Best so far |
# | --- | ---: | ---: | ---: |
# | A | 50 | 90 | 90 |
# | B | 60 | 70 | 70 |
# | C | 80 | skipped | 70 |
#
# Image C is at least 80 away, so it cannot beat 70. All later images have even higher
# bounds. B is the nearest, although A had the lowest bound.


# %%
def nearest(query, images, lower_bounds):
    best_distance, best_position = np.inf, None
    measured = 0
    for position in np.argsort(lower_bounds):
        if lower_bounds[position] > best_distance:
            break
        distance = np.abs(images[position].astype(int) - query).sum()
        measured += 1
        if distance < best_distance:
            best_distance, best_position = distance, position
    return best_position, measured


# %% [markdown]
# Does it always find an image at the smallest distance?

# %%
counts = []
for i in range(len(queries)):
    position, measured = nearest(queries[i], train.images, bounds[i])
    assert distances[i, position] == distances[i].min()
    counts.append(measured)
print(f"Yes, with {np.mean(counts):.0f} distances per query")

# %% [markdown]
# !!! slide "Most images are skipped, and the answer is exact"

# %% alt="A scatter plot of training images, with the lower bound across and the true distance up. No mark is below the diagonal. A small group at the lower left, whose bounds are below the smallest distance, is marked as measured. The great majority lie to the right and are marked as skipped." caption="One query. Each mark is a training image, and the farthest are not shown. In the shaded area, the bound is larger than the smallest distance."
search.bounds_against_distances(bounds[0], distances[0])

# %% [markdown]
# On CIFAR-10 we measured on average 85<!-- = np.mean(counts) --> of the 4,000 images for
# each query. For $k$ neighbours, compare each bound with the $k$-th best distance so far.
# That limit is higher, so we skip fewer images.

# %% [markdown] deeper="Which block size is best?"
# Every pair of images needs a bound. Small blocks give high bounds that cost a lot. Large
# blocks give cheap bounds that skip few images. Here we count both costs, in subtractions
# per pair.

# %% tags=["deeper"]
smallest = distances.min(axis=1, keepdims=True)
costs = {}
for side in [2, 4, 8, 16, 32]:
    sums = block_sums(train.images, side)
    table = pairwise_distances(block_sums(queries, side), sums, "l1")
    share_measured = np.mean(table <= smallest)
    costs[side] = (sums.shape[1], 3072 * share_measured)

# %% tags=["deeper"] alt="Five stacked bars of subtractions per pair, for blocks from 2 to 32 pixels a side. As the blocks grow, the part spent on bounds shrinks and the part spent on distances grows. The shortest bar is for a middle size. All are shorter than brute force at 3,072." caption="The best block size balances the two costs."
search.work_by_block(costs, width=3072)

# %% [markdown] tags=["deeper"]
# On CIFAR-10, blocks of 4 × 4 are best, with 257<!-- = sum(costs[4]) -->
# subtractions per pair.<!-- check: sum(costs[4]) == min(sum(c) for c in costs.values()) -->
# A bad size costs time, but it never gives a wrong answer.
#
# The blocks do not have to be squares. Any division of the values into groups gives a
# lower bound. The library makes 256<!-- = GROUPS --> groups of values that tend to rise
# and fall together.

# %% [markdown]
# ## Projections give a lower bound on the L2 distance
#
# Choose a line. Move each point to the nearest place on that line. This place is the
# point's **projection**. Two projections are never farther apart than their points.
#
# !!! slide "Projections are never farther apart than their points"

# %% alt="A long, thin cloud of points with a line along it. Two points, x and z, are joined by a segment marked distance. Dotted lines go from them at right angles to the line, where their projections are joined by a slightly shorter segment marked lower bound. A dashed copy of that segment completes a right-angled triangle." caption="The distance is the longest side of a right-angled triangle. The gap between the projections equals another side."
search.projection()

# %% [markdown]
# If a vector $v$ of length 1 points along the line, the position of $x$ on the line is
# the dot product $v \cdot x$. For example, $x = (1, 1)$ and $z = (5, 4)$ are 5 apart. With
# $v = (1, 0)$ their positions are 1 and 5, so the lower bound is 4.
#
# Take $m$ directions of length 1, at right angles to each other. Pythagoras' theorem
# gives a bound on the squared distance:
#
# !!! slide "More directions give a higher bound"
#
# $$
# \sum_{j=1}^{m} (v_j \cdot x - v_j \cdot z)^2 \;\le\; \sum_d (x_d - z_d)^2
# $$
#
# ## PCA chooses the directions
#
# We want the directions that keep most of the distance. **Principal component analysis
# (PCA)** finds them. The first **principal component** is the direction in which the
# data is most spread out, like the line in the figure. The second is the direction with
# the most spread at right angles to the first, and so on.
#
# PCA starts by centring the data. Then the library estimates 50 directions. Each has
# 3,072 values, so we can draw it as an image.

# %%
from pixlearn.fast.pca import principal_components

train_rows = train.images.reshape(-1, 3072).astype(np.float32)
query_rows = queries.reshape(-1, 3072).astype(np.float32)
mean = train_rows.mean(axis=0)

variances, directions = principal_components(train_rows - mean, 50)
print("Directions:", directions.shape)

# %% [markdown]
# !!! slide "The first principal components are smooth patterns"

# %% alt="Ten small, smooth images. The first five are very simple patterns of light, dark and colour. The last five have finer patterns." caption="Ten of the principal components, each under its number. Middle grey stands for zero. The later ones hold finer detail."
search.components(directions, [1, 2, 3, 4, 5, 10, 20, 30, 40, 50])

# %% [markdown]
# One matrix product projects every image onto all 50 directions.
#
# !!! slide "PCA turns 3,072 numbers into 50"

# %%
short_train = (train_rows - mean) @ directions.T
short_queries = (query_rows - mean) @ directions.T

l2_bounds = pairwise_distances(short_queries, short_train, "l2")
l2_distances = pairwise_distances(queries, train.images, "l2")
l2_share = np.median(l2_bounds / l2_distances)
print(f"A typical bound is {l2_share:.0%} of its distance")

# %% [markdown]
# On CIFAR-10, 50 numbers keep 91%<!-- = l2_share ± 0.5 --> of a typical distance.
# Replacing many numbers by a few is called **dimensionality reduction**. PCA does not use
# the labels, so it can drop a small detail that separates two classes.
#
# ## How much does the library skip?
#
# `KNNClassifier` uses a kind of block sum for L1, and PCA for L2. We count what it skips
# with the whole training set. We also try images of random noise.

# %% fold="Counting the distances that the library measures"
from pixlearn.fast.search.exact import bounded_search, choose_bound


def share_skipped(queries, images, k, metric):
    queries = queries.reshape(-1, 3072)
    images = images.reshape(-1, 3072)
    bound = choose_bound(queries, images, k, metric)
    if bound is None:  # the library chose brute force
        return 0
    _, _, measured = bounded_search(queries, images, k, metric, bound)
    return 1 - measured / (len(queries) * len(images))


large, _ = data.split(validation=300)
skipped = {}
for metric in ["l1", "l2"]:
    for k in [1, 10]:
        name = f"{metric.upper()}, k = {k}"
        skipped[name] = share_skipped(queries, large.images, k, metric)

rng = np.random.default_rng(0)
noise = rng.integers(0, 256, size=(4200, 3072), dtype=np.uint8)
skipped["L1, noise"] = share_skipped(noise[:200], noise[200:], 1, "l1")

# %% [markdown]
# !!! slide "Lower bounds work on pictures, but not on noise"

# %% alt="Five horizontal bars of the share of distances skipped. For L1 and L2 with k equal to 1 and 10, the bars are nearly full. For L1 on noise the bar is empty." caption="The share of distances that the library never measures."
search.skipped_bars(skipped)

# %% [markdown]
# On CIFAR-10 with $k = 1$, the library skips 99%<!-- = skipped["L1, k = 1"] --> of the L1
# distances. The [benchmarks](../benchmarks.md) give the times. On noise it skips
# nothing.<!-- check: skipped["L1, noise"] == 0 --> There the differences cancel, so the
# bounds are low. Also, in so many dimensions, random images are all about equally far
# apart. The library notices this, and uses brute force.
#
# Every training image still needs a bound. So ten times more images can still take about
# ten times longer.

# %% [markdown] deeper="Inside the library's search"
# The library does not sort the bounds, because that is slower than computing them. It
# first measures a few images with the lowest bounds, to get a limit for each query. Then
# it goes through all the images once. The function `offer` keeps a query's best $k$
# images, and returns the largest of their distances. For L2, the bounds come from
# 96<!-- = DIRECTIONS --> principal components, and they are `squared`. For `float32`
# values, `clearly_beyond` is one more quick test before the exact distance.
#
# !!! source "pixlearn.fast.search.scan.scan"
#
# Python loops are slow, so a package called Numba compiles this one to machine code. Each
# processor core takes its own batch of queries.
#
# Rounding could make a bound slightly too high, and the search could then miss the true
# neighbour. So the library lowers every bound by more than rounding can add.
#
# For points with only a few coordinates, the library uses a **k-d tree**. This cuts the
# space in half again and again. One bound can then skip a whole part of the space.

# %% tags=["check"]
from pixlearn.fast.search import bounds as library_bounds

GROUPS, DIRECTIONS = library_bounds.GROUPS, library_bounds.DIRECTIONS

# %% [markdown]
# ## Approximate search
#
# An **approximate search** saves more time, but it can miss the nearest image. A simple
# method measures only a few **candidates**, the images with the lowest bounds. The share
# of queries for which it finds the true nearest neighbour is called its **recall**. As in
# lesson 17, this is the share that it finds.
#
# We already have all the distances, so here we look them up.

# %%
order = np.argsort(bounds, axis=1)
exact = distances.argmin(axis=1)
sizes = [1, 3, 10, 30, 100]
recalls, accuracies = [], []
for size in sizes:
    found = np.zeros(len(queries), dtype=int)
    for i in range(len(queries)):
        candidates = order[i, :size]
        found[i] = candidates[distances[i, candidates].argmin()]
    recalls.append(np.mean(found == exact))
    accuracies.append(np.mean(train.labels[found] == validation.labels))

# %% [markdown]
# !!! slide "A wrong neighbour can still have the right label"

# %% alt="Two curves against the number of candidates, from 1 to 100. Recall climbs to almost 100%. Accuracy is nearly flat, close to a dashed line that marks the accuracy of exact search." caption="Recall and validation accuracy of the approximate search."
exact_accuracy = np.mean(train.labels[exact] == validation.labels)
search.shortlist_curves(sizes, recalls, accuracies, exact_accuracy)

# %% [markdown]
# On CIFAR-10, ten candidates give a recall of 98%<!-- = recalls[2] -->, and one candidate
# gives 56%<!-- = recalls[0] -->. But the accuracy changes
# little,<!-- check: np.ptp(accuracies) < 0.04 --> because a miss still returns a nearby
# image. A few misses may not matter to a classifier. They do matter if you must find
# every edited copy in a data set.

# %% [markdown] deeper="How sure is this, and what do large libraries do?"
# With only 300 queries, a small loss of accuracy could be hidden by luck. Here is the
# accuracy with one candidate minus the accuracy of exact search, with its 95% interval.

# %% tags=["deeper"]
from pixlearn import accuracy_difference

change, half_width = accuracy_difference(
    train.labels[order[:, 0]], train.labels[exact], validation.labels
)
print(f"{change:+.1%}, give or take {half_width:.1%}")

# %% [markdown] tags=["deeper"]
# On CIFAR-10 the interval includes zero.<!-- check: abs(change) < half_width -->
#
# Our method still computes every bound. Libraries for millions of images avoid that too.
# One method in [Faiss](https://github.com/facebookresearch/faiss) divides the training
# set into cells, each with a centre. It compares a query with the centres, and then only
# with the images in the nearest few cells. Searching more cells gives a higher recall,
# and takes more time.

# %% [markdown]
# ## Check yourself
#
# !!! quiz
#     Two images have the block sums (30, 50) and (45, 40). What is the best lower bound
#     that these give on the L1 distance?
#
#     - [ ] 5
#         This is the gap between the totals, 80 and 85. The blocks give a higher bound.
#     - [ ] 15
#         This uses only the first block. The second block adds 10.
#     - [x] 25
#         The gaps are 15 and 10, and we add them.
#
# !!! quiz
#     The best distance so far is 100. Image A has a lower bound of 60, and image B has a
#     lower bound of 120. What do we know?
#
#     - [x] B cannot be the nearest image
#         B is at least 120 away, so it cannot beat 100.
#     - [ ] A must be the nearest image
#         A is at least 60 away. Its distance could be 500.
#     - [ ] A must be nearer than image B
#         A could be at 500 and B at 130. Bounds can be in another order than distances.
#
# !!! quiz
#     We shuffle the pixels of all the photos in one fixed way, and search again with
#     4 × 4 blocks. What happens?
#
#     - [ ] Other neighbours, and more work
#         The distances have not changed, and any groups of pixels give a true bound.
#     - [x] The same neighbours, and more work
#         Each block now mixes unrelated pixels. More differences cancel, so the bounds are lower.
#     - [ ] The same neighbours, and the same work
#         The distances stay the same. But the bounds depend on which pixels share a block.
#
# !!! quiz
#     We keep 100 principal components, where before we kept the first 50. How does the
#     lower bound for a pair of images change?
#
#     - [ ] It falls, or it stays the same
#         Each new direction adds a square to the sum, and a square is never negative.
#     - [ ] It can rise above the distance
#         Even all 3,072 directions give only the distance itself.
#     - [x] It rises, or it stays the same
#         Each new direction adds a square to the sum. The bound also costs more to compute.
#
# ## Recap
#
# !!! recap "What to remember"
#     - Skip an image if its lower bound is larger than the best distance so far.
#     - Block sums give lower bounds for L1. Projections give lower bounds for L2.
#     - PCA finds the directions in which the data is most spread out.
#     - Better bounds skip more images. They do not change the answer.
#     - Approximate search can miss neighbours. Measure what that costs on your task.
#
# ## Try it
#
# This code searches with every bound multiplied by `factor`. Try 1.2 and 1.5. How much
# work do you save? Is the search still exact?

# %% tags=["try"]
from pixlearn import load_course_data, pairwise_distances

train, queries = load_course_data().split(train=500, validation=100)
train_sums = train.images.reshape(-1, 8, 4, 8, 4, 3).sum(axis=(2, 4))
query_sums = queries.images.reshape(-1, 8, 4, 8, 4, 3).sum(axis=(2, 4))
all_bounds = pairwise_distances(query_sums, train_sums, "l1")
all_distances = pairwise_distances(queries.images, train.images, "l1")


def work_and_misses(factor):
    measured, misses = 0, 0
    for i in range(100):
        bounds, distances = all_bounds[i], all_distances[i]
        best = float("inf")
        for position in bounds.argsort():
            if factor * bounds[position] > best:
                break
            best = min(best, distances[position])
            measured += 1
        misses += int(best > distances.min())
    return measured, misses


print("Distances and misses:", work_and_misses(factor=1.0))

# %% tags=["answer"]
results = {}
for factor in [1.0, 1.2, 1.5]:
    results[factor] = work_and_misses(factor)
    print(f"Factor {factor}:", results[factor])

# %% [markdown] tags=["answer"]
# On CIFAR-10, a factor of 1.2 cuts the work from 2,123<!-- = results[1.0][0] --> distances
# to 257<!-- = results[1.2][0] -->. But the search is now approximate, because a raised
# bound can be larger than the true distance. With 1.5, it misses the nearest image for
# 42<!-- = results[1.5][1] --> of the 100 queries. The image that it finds is at most
# `factor` times as far away as the nearest one.

# %% [markdown]
# That is the end of the lessons. One question is left:
# [can you build a classifier yourself, from start to finish?](../project.md)
