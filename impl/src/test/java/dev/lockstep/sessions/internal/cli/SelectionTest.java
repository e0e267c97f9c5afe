package dev.lockstep.sessions.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    private static final List<Integer> TWELVE =
            IntStream.rangeClosed(1, 12).boxed().toList();

    @ParameterizedTest
    @CsvSource({"all,12", "A,12", "' All ',12", "none,0", "N,0", "'',0", "'1,3-5',4", "'2 , 2 - 3',2"})
    void understandsWordsAndSpaces(String answer, int chosen) {
        assertThat(Selection.of(answer, TWELVE)).hasSize(chosen);
    }

    @ParameterizedTest
    @CsvSource({
        "0,not between 1 and 12",
        "13,not between 1 and 12",
        "1-4294967297,not between 1 and 12",
        "5-3,reversed",
        "'1,,2',empty field",
        "'1,',empty field",
        "1 2,no number or range",
        "-1,no number or range",
        "'all,1',no number or range"
    })
    void namesWhatIsWrong(String answer, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selection.of(answer, TWELVE))
                .withMessageContaining(cause);
    }

    @Property(seed = "5", tries = 300)
    void choosesTheUnionOfItsRangesOrRefusesThemAll(
            @ForAll @Size(min = 1, max = 3) List<@Size(min = 1, max = 2) List<@IntRange(max = 13) Integer>> fields) {
        String answer = fields.stream()
                .map(ends -> ends.stream().map(String::valueOf).collect(Collectors.joining("-")))
                .collect(Collectors.joining(","));
        Set<Integer> expected = new TreeSet<>();
        boolean valid = true;
        for (List<Integer> ends : fields) {
            int first = ends.get(0);
            int last = ends.get(ends.size() - 1);
            valid &= 1 <= first && first <= last && last <= 12;
            IntStream.rangeClosed(first, last).forEach(expected::add);
        }

        if (valid) {
            assertThat(Selection.of(answer, TWELVE)).containsExactlyElementsOf(expected);
        } else {
            assertThatIllegalArgumentException().isThrownBy(() -> Selection.of(answer, TWELVE));
        }
    }

    @Property(seed = "5", tries = 300)
    void anyOtherTypingGivesAChoiceOrAClearRefusal(
            @ForAll @StringLength(max = 8) @Chars({'0', '1', '2', '9', ',', '-', ' ', '+', 'x'}) String answer) {
        Throwable refusal = catchThrowable(() -> Selection.of(answer, TWELVE));

        if (refusal == null) {
            assertThat(answer).matches(" *| *\\d+( *- *\\d+)? *(, *\\d+( *- *\\d+)? *)*");
        } else {
            assertThat(refusal).hasMessageStartingWith("invalid selection: ");
        }
    }
}
